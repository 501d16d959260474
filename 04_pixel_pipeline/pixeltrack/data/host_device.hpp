// HOST_DEVICE, for the functions that both the serial code and the kernels call.
#pragma once

#include "algebra/host_device.hpp"
