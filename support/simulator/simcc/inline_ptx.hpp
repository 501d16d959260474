// The few statements of inline PTX that have a plain equivalent.
#pragma once

#include "simulator/simcc/tokens.hpp"

namespace simcc {

// Replaces the asm statement at `index`. Returns false if it is not one of those.
bool rewrite_inline_ptx(token_list& tokens, std::size_t index);

}  // namespace simcc
