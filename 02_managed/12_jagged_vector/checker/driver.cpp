#include "workbook/driver/driver.hpp"

#include "../jagged_view.hpp"

jagged_view pack(const std::vector<std::vector<double>>& rows, const std::vector<int>& capacities);
void release(jagged_view view);
void fill(jagged_view view, const int* row_indices, const double* values, int count);

namespace {

// Value i goes to row row_indices[i]. It is i + 0.5, so a row's contents say where they came from.
struct sample {
    std::vector<std::vector<double>> rows;
    std::vector<int> capacities;
    std::vector<int> arrivals;  // for each row
    std::vector<int> row_indices;
    std::vector<double> values;
};

// Every seventh row, the first among them, has no room at all, and the second is far the longest.
sample make_sample(int row_count) {
    sample made;
    const std::vector<int> sizes = driver::random_ints(row_count, 9);
    const std::vector<int> room = driver::random_ints(row_count, 20);
    for (int row = 0; row < row_count; ++row) {
        const int size = row % 7 == 0 ? 0 : sizes[row];
        made.rows.emplace_back();
        for (int i = 0; i < size; ++i) made.rows.back().push_back(-1.25 - row - 1000 * i);
        made.capacities.push_back(row % 7 == 0 ? 0 : size + room[row] + (row == 1 ? 500 : 0));
    }
    if (row_count > 0) made.row_indices = driver::random_ints(10 * row_count + 3, row_count);
    made.arrivals.resize(row_count);
    for (const int row : made.row_indices) {
        ++made.arrivals[row];
        made.values.push_back(made.values.size() + 0.5);
    }
    return made;
}

// Returns how many of its values must have been dropped. Which ones is left to chance.
int check_row(const row_view& row, int index, const sample& given, std::vector<char>& is_seen) {
    const std::string name = "rows[" + std::to_string(index) + "]";
    const int old_size = given.rows[index].size();
    const int wanted_size = old_size + given.arrivals[index];
    const int capacity = given.capacities[index];
    driver::expect_equal((name + ".capacity").c_str(), row.capacity, capacity);
    driver::expect(row.size <= capacity,
                   "%s.size is %d, above its capacity of %d.\n"
                   "Does append test the slot that it has claimed, and undo a claim that failed?\n"
                   "Other threads may fill a row between a look at its size and a claim.",
                   name.c_str(), row.size, capacity);
    driver::expect_equal((name + ".size").c_str(), row.size,
                         wanted_size < capacity ? wanted_size : capacity);
    for (int i = 0; i < row.size; ++i) {
        const double value = row.values[i];
        const bool is_new = value > 0 && value < is_seen.size();
        const std::size_t source = is_new ? value : 0;
        driver::expect(
            i < old_size ? value == given.rows[index][i]
                         : is_new && value == given.values[source] &&
                               given.row_indices[source] == index && is_seen[source]++ == 0,
            "%s.values[%d] is not %s.\nDo rows overlap? Each needs room for its whole capacity.",
            name.c_str(), i,
            i < old_size ? "the value that pack was given" : "a value of its own from append");
    }
    return wanted_size - row.size;
}

}  // namespace

const std::vector<driver::trial> driver::trials = {{301}, {602}, {1}, {0}};

void driver::run(trial chosen) {
    const sample given = make_sample(chosen.size);
    const array row_indices("inputs", on_device, given.row_indices);
    const array values("inputs", on_device, given.values);

    observe([&] {
        const jagged_view view = pack(given.rows, given.capacities);
        expect_equal("row_count", view.row_count, chosen.size);
        expect(view.dropped != nullptr, "`dropped` is a null pointer");
        if (chosen.size > 0) fill(view, row_indices, values, given.values.size());

        std::vector<char> is_seen(given.values.size());
        int dropped = 0;
        for (int i = 0; i < chosen.size; ++i) dropped += check_row(view.rows[i], i, given, is_seen);
        expect_equal("*dropped", *view.dropped, dropped);
        release(view);
    });
}
