// The constants that course code takes from this header.
#pragma once

#define CUDART_PI 3.14159265358979323846
#define CUDART_PI_F 3.14159265358979323846F
#define CUDART_INF __builtin_inf()
#define CUDART_INF_F __builtin_inff()
#define CUDART_NAN __builtin_nan("")
#define CUDART_NAN_F __builtin_nanf("")
