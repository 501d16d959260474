#include <algorithm>

#include "report/html/parts.hpp"

extern "C" const char kernels_html[];

namespace report {

page::markup kernels_of(const history& past) {
    constexpr std::size_t most_kernels = 12;
    const std::vector<trace::kernel_total> totals = past.kernels.longest_first();
    if (totals.empty()) return {};
    std::vector<page::fields> rows(std::min(totals.size(), most_kernels));
    for (std::size_t i = 0; i < rows.size(); ++i) {
        const trace::explanation why = trace::explain(totals[i].limit);
        rows[i] = {{"name", cut(totals[i].name)},
                   {"launches", with_commas(totals[i].launch_count)},
                   {"time", time_text(1e-9 * totals[i].duration_ns)},
                   {"limit", why.name},
                   {"advice", why.advice}};
    }
    const std::size_t other_count = totals.size() - rows.size();
    return page::render(
        kernels_html, {{"kernels", rows},
                       {"has_limits", totals.front().limit != trace::limit::unknown},
                       {"others", other_count == 0 ? "" : counted(other_count, "shorter kernel")}});
}

}  // namespace report
