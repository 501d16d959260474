// For the plain compiler, so that nothing watches this flag.

#include <atomic>

namespace {
std::atomic<bool> flag = false;
}

void raise_flag() {
    flag = true;
}

void await_flag() {
    while (!flag) {
    }
}
