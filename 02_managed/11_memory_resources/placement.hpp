#pragma once

#include "memory/placement.hpp"

using memory::placement;  // pinned, device or managed
