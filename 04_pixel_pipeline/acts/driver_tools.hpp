// What the drivers of the four tracking exercises share.
#pragma once

#include <cstdio>
#include <vector>

#include "workbook/driver/driver.hpp"

namespace acts::testing {

// driver::expect, with a message in printf's format.
template <class... values>
void explain_unless(bool holds, const char* format, values... arguments) {
    if (holds) return;
    char text[600];
    std::snprintf(text, sizeof text, format, arguments...);
    driver::expect(false, text);
}

template <class T>
std::size_t size_bytes(const std::vector<T>& values) {
    return values.size() * sizeof(T);
}

template <class T>
void upload(T* on_device, const std::vector<T>& values) {
    check(cudaMemcpy(on_device, values.data(), size_bytes(values), cudaMemcpyHostToDevice));
}

template <class T>
std::vector<T> download(const T* on_device, std::size_t count) {
    std::vector<T> values(count);
    check(cudaMemcpy(values.data(), on_device, size_bytes(values), cudaMemcpyDeviceToHost));
    return values;
}

}  // namespace acts::testing
