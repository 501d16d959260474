// The drivers' side of event_chain.hpp.
#pragma once

#include "../event_chain.hpp"
#include "pixeltrack/data/raw_event.hpp"

namespace pixeltrack {

packed_event packed(const conditions& setup, const raw_event& event);

// queue_steps works while one of these lives, and keeps its own arrays there.
class chain_scope {
public:
    explicit chain_scope(const beam_spot& beam);
    chain_scope(const chain_scope&) = delete;
    chain_scope& operator=(const chain_scope&) = delete;
    ~chain_scope();
};

}  // namespace pixeltrack
