// Reductions here are made from scans, so one header has both.
#pragma once

#include "reduce.h"
