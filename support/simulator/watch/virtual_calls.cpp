// Objects with virtual functions.

#include "simulator/watch/watch.hpp"

namespace sim {

extern "C" void __tsan_vptr_update(void** at, void* /*table*/) {
    watch({address_of(at), sizeof *at, access_kind::write, CUDASIM_CALLER});
}

}  // namespace sim
