#include "memory/storage.hpp"

#include <unistd.h>

#include <atomic>
#include <cstdio>
#include <string_view>
#include <utility>

#include "memory/check.hpp"
#include "memory/hints.hpp"
#include "memory/managed_budget.hpp"

namespace memory {
namespace {

// Builds the message only on failure, since transfers are queued thousands of times a second.
void check_buffer(cudaError_t status, std::string_view action, const std::string& name) {
    if (status != cudaSuccess) check(status, std::string(action) + " buffer '" + name + "'");
}

std::string allocating(std::size_t size_bytes, std::string_view kind) {
    return "allocating " + std::to_string(size_bytes) + " bytes of " + std::string(kind) +
           " memory for";
}

// A destructor cannot throw. If freeing fails, so does the next CUDA call, and that one reports it.
struct free_device {
    void operator()(std::byte* bytes) const { cudaFree(bytes); }
};
struct free_pinned {
    void operator()(std::byte* bytes) const { cudaFreeHost(bytes); }
};

// --- explicit: two arrays, and copies between them ---

class mirrored_storage final : public storage {
public:
    mirrored_storage(usage use, std::size_t size_bytes, std::string name)
        : use_(use), name_(std::move(name)) {
        std::byte* on_device = nullptr;
        check_buffer(cudaMalloc(&on_device, size_bytes), allocating(size_bytes, "device"), name_);
        device_.reset(on_device);
        if (use == usage::device_only) return;

        // Only a copy from or to pinned memory can run while the host does something else.
        std::byte* mirror = nullptr;
        check_buffer(cudaMallocHost(&mirror, size_bytes), allocating(size_bytes, "pinned"), name_);
        host_.reset(mirror);
    }

    std::byte* host() const override { return host_.get(); }
    std::byte* device() const override { return device_.get(); }

    void to_device(cudaStream_t stream, std::size_t offset_bytes, std::size_t size_bytes) override {
        if (!host_writes(use_)) return;
        check_buffer(cudaMemcpyAsync(device() + offset_bytes, host() + offset_bytes, size_bytes,
                                     cudaMemcpyHostToDevice, stream),
                     "uploading", name_);
    }

    void to_host(cudaStream_t stream, std::size_t offset_bytes, std::size_t size_bytes) override {
        if (!host_reads_results(use_)) return;
        check_buffer(cudaMemcpyAsync(host() + offset_bytes, device() + offset_bytes, size_bytes,
                                     cudaMemcpyDeviceToHost, stream),
                     "downloading", name_);
    }

private:
    usage use_;
    std::string name_;
    std::unique_ptr<std::byte, free_device> device_;
    std::unique_ptr<std::byte, free_pinned> host_;
};

// --- managed, with or without hints: one array, which the driver moves ---

// Small allocations are packed side by side, and a hint applies to every page that it touches.
// Whole pages keep one buffer's hints off its neighbour's data.
std::size_t whole_pages(std::size_t size_bytes) {
    const auto page_bytes = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
    return (size_bytes + page_bytes - 1) / page_bytes * page_bytes;
}

void say_once_that_hints_are_skipped() {
    static std::atomic<bool> said = false;
    if (said.exchange(true)) return;
    std::fputs(
        "note: this platform lacks concurrentManagedAccess, so prefetch and advice are "
        "skipped.\n",
        stderr);
}

class managed_storage final : public storage {
public:
    managed_storage(variant how, usage use, std::size_t size_bytes, std::string name,
                    cudaStream_t only_stream)
        : use_(use),
          name_(std::move(name)),
          device_id_(current_device()),
          reservation_(device_id_, size_bytes, name_) {
        const bool wants_prefetch = how == variant::prefetch || how == variant::prefetch_advise;
        const bool wants_advice = how == variant::advise || how == variant::prefetch_advise;

        if (has_demand_paging(device_id_)) {
            allocate(size_bytes, cudaMemAttachGlobal);
            prefetches_ = wants_prefetch;
            advises_ = wants_advice;
            advise(moment::allocation, 0, size_bytes);
        } else {
            allocate_without_demand_paging(size_bytes, only_stream);
            if (wants_prefetch || wants_advice) say_once_that_hints_are_skipped();
        }
    }

    std::byte* host() const override { return bytes_.get(); }
    std::byte* device() const override { return bytes_.get(); }

    void to_device(cudaStream_t stream, std::size_t offset_bytes, std::size_t size_bytes) override {
        advise(moment::before_kernels, offset_bytes, size_bytes);
        if (!prefetches_) return;
        check_buffer(prefetch(bytes_.get() + offset_bytes, size_bytes, device_id_, stream),
                     "prefetching", name_);
    }

    void to_host(cudaStream_t stream, std::size_t offset_bytes, std::size_t size_bytes) override {
        advise(moment::before_host, offset_bytes, size_bytes);
        if (!prefetches_ || use_ == usage::device_only) return;
        check_buffer(prefetch(bytes_.get() + offset_bytes, size_bytes, host_processor, stream),
                     "prefetching", name_);
    }

private:
    void advise(moment when, std::size_t offset_bytes, std::size_t size_bytes) {
        if (!advises_) return;
        check_buffer(advise_for(use_, when, bytes_.get() + offset_bytes, size_bytes, device_id_),
                     "advising on", name_);
    }

    void allocate(std::size_t size_bytes, unsigned flags) {
        std::byte* managed = nullptr;
        check_buffer(cudaMallocManaged(&managed, size_bytes, flags),
                     allocating(size_bytes, "managed"), name_);
        bytes_.reset(managed);
    }

    // Here any running kernel locks the host out of all managed memory, except what is attached
    // to another stream. Starting as the host's keeps other threads' launches from claiming it.
    void allocate_without_demand_paging(std::size_t size_bytes, cudaStream_t only_stream) {
        if (only_stream == nullptr) return allocate(size_bytes, cudaMemAttachGlobal);
        allocate(size_bytes, cudaMemAttachHost);
        check_buffer(cudaStreamAttachMemAsync(only_stream, bytes_.get(), 0, cudaMemAttachSingle),
                     "attaching", name_);
        // Attaching is queued like any other work, and the host may be about to write.
        check_buffer(cudaStreamSynchronize(only_stream), "attaching", name_);
    }

    usage use_;
    std::string name_;
    int device_id_;
    bool prefetches_ = false;
    bool advises_ = false;
    managed_reservation reservation_;
    std::unique_ptr<std::byte, free_device> bytes_;
};

}  // namespace

std::unique_ptr<storage> make_storage(variant how, usage use, std::size_t size_bytes,
                                      const std::string& name, cudaStream_t only_stream) {
    if (how == variant::explicit_copies) {
        return std::make_unique<mirrored_storage>(use, size_bytes, name);
    }
    return std::make_unique<managed_storage>(how, use, whole_pages(size_bytes), name, only_stream);
}

}  // namespace memory
