#include <cudasim/libraries/sobol.h>

#include <bit>
#include <boost/random/detail/sobol_table.hpp>
#include <cstdlib>

namespace cudasim::random {
namespace {

using table = boost::random::detail::qrng_tables::sobol;
static_assert(table::max_dimension >= sobol_dimension_count);

// Each dimension but the first has a polynomial, which continues its first few vectors.
template <typename Word>
void fill_dimension(Word* vectors, unsigned dimension) {
    constexpr int bit_count = sobol<Word>::bit_count;
    const unsigned polynomial = dimension == 0 ? 0 : table::polynomial(dimension - 1);
    const int degree =
        dimension == 0 ? bit_count : static_cast<int>(std::bit_width(polynomial)) - 1;
    for (int i = 0; i < degree; ++i)
        vectors[i] = Word(dimension == 0 ? 1 : table::minit(dimension - 1, i))
                     << (bit_count - 1 - i);
    for (int i = degree; i < bit_count; ++i) {
        vectors[i] = vectors[i - degree] >> degree;
        for (int back = 1; back <= degree; ++back)
            vectors[i] ^= (polynomial >> (degree - back) & 1) * vectors[i - back];
    }
}

}  // namespace

template <typename Word>
Word* direction_vectors() noexcept {
    static Word* const all = [] {
        constexpr std::size_t bit_count = sobol<Word>::bit_count;
        auto* made =
            static_cast<Word*>(std::calloc(curand_dimension_count * bit_count, sizeof(Word)));
        for (unsigned i = 0; i < sobol_dimension_count; ++i)
            fill_dimension(made + i * bit_count, i);
        return made;
    }();
    return all;
}

template unsigned* direction_vectors() noexcept;
template unsigned long long* direction_vectors() noexcept;

}  // namespace cudasim::random
