// Copies between containers. Each moves the elements in use, and not the whole capacity.
//
// A larger target is fine: a resizable one takes the source's size, and a fixed one keeps its tail.
// A smaller target throws std::length_error, and a source that overflowed std::overflow_error,
// before anything is written. Reading a resizable source's size waits for the copier's stream.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <type_traits>
#include <utility>
#include <vector>

#include "containers/buffers.hpp"

namespace containers {

struct fill_level {
    std::size_t size;
    std::size_t dropped;  // appends that found no room
};

inline fill_level level_after(std::size_t appended, std::size_t capacity) {
    return {std::min(appended, capacity), appended - std::min(appended, capacity)};
}

// These throw the two errors above, about a vector or about one row.
void require_no_overflow(fill_level level, std::optional<std::size_t> row = {});
void require_room(std::size_t room, std::size_t needed, const char* unit,
                  std::optional<std::size_t> row = {});

// --- Vectors and arrays ---

template <class T>
fill_level level_of(vector_view<T> view, const copier& via) {
    counter appended = view.capacity;
    if (view.appended != nullptr) via.fetch(&appended, view.appended, sizeof appended);
    return level_after(appended, view.capacity);
}

template <class From, class T>
pending copy(vector_view<From> from, vector_view<T> to, const copier& via) {
    static_assert(std::is_same_v<const From, const T> && std::is_trivially_copyable_v<T>);
    const fill_level level = level_of(from, via);
    require_no_overflow(level);
    require_room(to.capacity, level.size, "elements");
    const auto size = std::make_shared<counter>(level.size);
    via.copy(to.data, from.data, level.size * sizeof(T));
    if (to.appended != nullptr) via.copy(to.appended, size.get(), sizeof(counter));
    return {via, size};
}

// Resizes `to`, and waits.
template <class From, class T, class Allocator>
void download(vector_view<From> from, std::vector<T, Allocator>& to, const copier& via) {
    const fill_level level = level_of(from, via);
    require_no_overflow(level);
    to.resize(level.size);
    copy(vector_view<From>{from.data, to.size()}, view_of(to), via).wait();
}

// A new buffer that holds the elements of any vector, array or span. It waits.
template <class Owner>
auto buffer_of(const Owner& values, std::pmr::memory_resource& resource, const copier& via,
               sizing how = sizing::fixed) {
    vector_buffer<std::remove_cvref_t<decltype(values[0])>> made(values.size(), how, resource, via);
    copy(view_of(values), made.view(), via).wait();
    return made;
}

// Sets every byte of the capacity.
template <class T>
void set_bytes(vector_view<T> view, int byte, const copier& via) {
    via.set(view.data, byte, view.capacity * sizeof(T));
}

// Harmless on memory that is not managed.
template <class T>
void prefetch(vector_view<T> view, int processor, const copier& via) {
    via.prefetch(view.data, view.capacity * sizeof(T), processor);
}

// --- Jagged vectors. `Rows` is a jagged_vector, or any other vector of vectors ---

namespace detail {

template <class T>
using row_table = std::vector<row_view<T>>;

// Carrying this much across the bus takes less time than starting another copy.
constexpr std::size_t short_gap_bytes = 4 << 10;

template <class T>
row_table<T> present_rows(const jagged_buffer<T>& buffer, const copier& via) {
    row_table<T> rows = buffer.rows();
    if (buffer.is_resizable()) via.fetch(rows.data(), buffer.view().rows, buffer.table_bytes());
    return rows;
}

template <class T>
row_table<T> intact_rows(const jagged_buffer<T>& buffer, const copier& via) {
    row_table<T> rows = present_rows(buffer, via);
    for (std::size_t i = 0; i < rows.size(); ++i)
        require_no_overflow(level_after(rows[i].size, rows[i].capacity), i);
    return rows;
}

// The same rows, as far apart, in `block`. A copy for each of the host's scattered rows would take
// far longer than gathering them there.
template <class T>
row_table<T> moved_into(std::vector<std::byte>& block, row_table<T> rows) {
    if (rows.empty()) return rows;
    const T* const start = rows.front().values;
    block.resize((rows.back().values + rows.back().capacity - start) * sizeof(T));
    for (row_view<T>& row : rows)
        row.values = reinterpret_cast<T*>(block.data()) + (row.values - start);
    return rows;
}

// Neighbouring rows go in one copy. If `gaps_are_spare`, so do those a short way apart.
template <class T>
void queue_rows(const row_table<T>& from, const row_table<T>& to, bool gaps_are_spare,
                const copier& via) {
    const std::ptrdiff_t longest_gap = gaps_are_spare ? short_gap_bytes / sizeof(T) : 0;
    std::size_t first = 0;  // of the rows that wait for their copy
    std::ptrdiff_t run = 0;
    for (std::size_t i = 0; i < from.size(); ++i) {
        if (from[i].size == 0) continue;
        const std::ptrdiff_t step = from[i].values - from[first].values;
        const bool joins =
            run != 0 && step == to[i].values - to[first].values && step - run <= longest_gap;
        if (!joins) {
            via.copy(to[first].values, from[first].values, run * sizeof(T));
            first = i;
        }
        run = (joins ? step : 0) + from[i].size;
    }
    if (run != 0) via.copy(to[first].values, from[first].values, run * sizeof(T));
}

// A resizable target takes the source's sizes, and its further rows are emptied. `block` is kept
// for as long as the copies may read it.
template <class T>
pending queue_with_sizes(const row_table<T>& from, jagged_buffer<T>& to, const copier& via,
                         std::vector<std::byte> block = {}) {
    row_table<T> rows = to.rows();
    require_room(rows.size(), from.size(), "rows");
    for (std::size_t i = 0; i < from.size(); ++i) {
        require_room(rows[i].capacity, from[i].size, "elements", i);
        rows[i].size = from[i].size;
    }
    queue_rows(from, rows, to.is_resizable(), via);
    if (to.is_resizable()) via.copy(to.view().rows, rows.data(), to.table_bytes());
    return {via, std::make_shared<std::pair<row_table<T>, decltype(block)>>(std::move(rows),
                                                                            std::move(block))};
}

}  // namespace detail

template <class T>
std::vector<fill_level> levels_of(const jagged_buffer<T>& buffer, const copier& via) {
    std::vector<fill_level> levels;
    for (const row_view<T>& row : detail::present_rows(buffer, via))
        levels.push_back(level_after(row.size, row.capacity));
    return levels;
}

template <class T>
pending copy(const jagged_buffer<T>& from, jagged_buffer<T>& to, const copier& via) {
    return detail::queue_with_sizes(detail::intact_rows(from, via), to, via);
}

template <class Rows, class T>
pending upload(const Rows& from, jagged_buffer<T>& to, const copier& via) {
    require_room(to.rows().size(), from.size(), "rows");
    std::vector<std::byte> block;
    detail::row_table<T> gathered = detail::moved_into(block, to.rows());
    gathered.resize(from.size());
    for (std::size_t i = 0; i < from.size(); ++i) {
        require_room(gathered[i].capacity, from[i].size(), "elements", i);
        gathered[i].size = as_int(from[i].size());
        copy(view_of(from[i]), vector_view<T>{gathered[i].values, from[i].size()}, copier()).wait();
    }
    return detail::queue_with_sizes(gathered, to, via, std::move(block));
}

// Resizes `to` and its rows, and waits.
template <class T, class Rows>
void download(const jagged_buffer<T>& from, Rows& to, const copier& via) {
    const detail::row_table<T> used = detail::intact_rows(from, via);
    std::vector<std::byte> block;
    const detail::row_table<T> gathered = detail::moved_into(block, used);
    detail::queue_rows(used, gathered, true, via);
    via.wait();
    to.resize(used.size());
    for (std::size_t i = 0; i < to.size(); ++i)
        download(vector_view<T>{gathered[i].values, std::size_t(used[i].size)}, to[i], copier());
}

}  // namespace containers
