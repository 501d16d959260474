// Kernels that race on purpose, or hand data over by themselves, and are right in any order.
// build with: -O0

#include "../cases.cuh"
#include "../elementwise.cuh"

constexpr int side = 12;
constexpr int count = side * side;

int* filled(int value, int size = count) {
    int* values = managed<int>(size);
    for (int i = 0; i < size; ++i) values[i] = value;
    return values;
}

int* numbered() {
    int* values = managed<int>(count);
    for (int i = 0; i < count; ++i) values[i] = i;
    return values;
}

// On a square grid. A cell at the edge is its own neighbour.
__device__ int neighbour(int cell, int way) {
    const int x = cell % side + (way == 0) - (way == 1);
    const int y = cell / side + (way == 2) - (way == 3);
    return x < 0 || y < 0 || x == side || y == side ? cell : y * side + x;
}

// --- Marking, and running until nothing changes ---

__global__ void visit_level(int* levels, int* parents, int level, int* queue, int* queue_size) {
    const int cell = thread_index();
    if (levels[cell] != level) return;
    for (int way = 0; way < 4; ++way) {
        const int next = neighbour(cell, way);
        if (levels[next] >= 0) continue;
        levels[next] = level + 1;
        parents[next] = cell;
        queue[atomicAdd(queue_size, 1) % count] = next;
    }
}

CASE(breadth_first_search) {
    int* levels = filled(-1);
    int* parents = filled(-1);
    int* queue = managed<int>(count + 1);
    levels[0] = 0;
    for (int level = 0; level == 0 || queue[count] != 0; ++level) {
        queue[count] = 0;
        visit_level<<<3, count / 3>>>(levels, parents, level, queue, queue + count);
        wait_for_gpu();
    }
    REQUIRE(levels[count - 1] == 2 * side - 2);
}

__global__ void take_least_label(int* labels, int* has_changed) {
    const int cell = thread_index();
    int least = labels[cell];
    for (int way = 0; way < 4; ++way) least = min(least, labels[neighbour(cell, way)]);
    if (least == labels[cell]) return;
    labels[cell] = least;
    *has_changed = 1;
}

CASE(labels_spread_until_nothing_changes) {
    int* labels = numbered();
    for (int* has_changed = filled(1, 1); *has_changed != 0;) {
        *has_changed = 0;
        take_least_label<<<3, count / 3>>>(labels, has_changed);
        wait_for_gpu();
    }
    REQUIRE(labels[count - 1] == 0);
}

__global__ void find_depths(int* depths, int* unfinished_count) {
    const int node = thread_index();
    if (depths[node] >= 0) return;
    const int above = depths[node / 2];
    above >= 0 ? depths[node] = above + 1 : atomicAdd(unfinished_count, 1);
}

__global__ void push_distances(int* distances, int* has_changed) {
    for (int way = 0; way < 4; ++way) {
        const int through_here = distances[thread_index()] + 1 + thread_index() % 5;
        int& known = distances[neighbour(thread_index(), way)];
        if (through_here >= known) continue;
        known = through_here;
        *has_changed = 1;
    }
}

void run_until_done(void (*kernel)(int*, int*), int* values) {
    for (int* again = filled(1, 1); *again != 0; wait_for_gpu()) {
        *again = 0;
        kernel<<<3, count / 3>>>(values, again);
    }
}

CASE(rounds_until_a_flag_stays_down) {
    int* depths = filled(-1);
    int* distances = filled(1000);
    depths[0] = distances[count - 1] = 0;
    run_until_done(find_depths, depths);
    run_until_done(push_distances, distances);
    REQUIRE(depths[count - 1] == 8 && distances[count - 2] == 4);
}

__global__ void sieve(int* is_prime) {
    const int i = thread_index();
    if (i < 2 || is_prime[i] == 0) return;
    for (int multiple = 2 * i; multiple < count; multiple += i) is_prime[multiple] = 0;
}

CASE(sieve_of_primes) {
    int* is_prime = filled(1);
    sieve<<<3, count / 3>>>(is_prime);
    wait_for_gpu();
    REQUIRE(is_prime[139] == 1 && is_prime[143] == 0);
}

template <typename Flag>
__global__ void find_any(const int* values, Flag* found) {
    for (int i = thread_index(); i < count && *found < 0; i += 16) {
        if (values[i] % 50 == 49) *found = i;
    }
}

__global__ void find_first(const int* values, int* found) {
    const int i = thread_index();
    if (i >= *found) return;
    __syncthreads();
    if (values[i] % 50 == 49) atomicMin(found, i);
}

CASE(searches_that_end_early) {
    int* found = filled(-1, 2);
    found[1] = count;
    find_any<volatile int><<<2, 8>>>(numbered(), found);
    find_first<<<count, 1>>>(numbered(), found + 1);
    wait_for_gpu();
    REQUIRE(found[0] % 50 == 49 && found[1] == 49);
}

// --- Structures built with compare-and-swap ---

__device__ int root_of(int* parents, int node) {
    for (int next = parents[node]; next != node; node = next, next = parents[node]) {
        parents[node] = parents[next];
    }
    return node;
}

__global__ void join_cells(int* parents) {
    for (int way = 0; way < 4; ++way) {
        int a = thread_index();
        int b = neighbour(a, way);
        while ((a = root_of(parents, a)) != (b = root_of(parents, b))) {
            atomicCAS(&parents[max(a, b)], max(a, b), min(a, b));
        }
    }
}

__global__ void flatten(int* parents) {
    int root = thread_index();
    while (parents[root] != root) root = parents[root];
    parents[thread_index()] = root;
}

CASE(union_find_that_shortens_its_paths) {
    int* parents = numbered();
    join_cells<<<3, count / 3>>>(parents);
    flatten<<<3, count / 3>>>(parents);
    wait_for_gpu();
    for (int i = 0; i < count; ++i) REQUIRE(parents[i] == 0);
}

__global__ void insert(int* keys, int* counts, int* slots) {
    const int key = thread_index() % 37 * 11;
    for (int slot = key % 41;; slot = (slot + 1) % 41) {
        int held = keys[slot];
        if (held < 0) held = atomicCAS(&keys[slot], -1, key);
        if (held >= 0 && held != key) continue;
        atomicAdd(&counts[slot], 1);
        slots[thread_index()] = slot;
        return;
    }
}

CASE(hash_table) {
    int* counts = filled(0, 41);
    int* slots = filled(0);
    insert<<<3, count / 3>>>(filled(-1, 41), counts, slots);
    wait_for_gpu();
    REQUIRE(counts[slots[0]] == 4);
}

// --- Blocks that wait for each other ---

__global__ void chain_sums(int* sums, volatile int* ready_count) {
    __shared__ int before;
    if (threadIdx.x == 0) {
        while (*ready_count != int(blockIdx.x)) {
        }
        before = blockIdx.x == 0 ? 0 : sums[thread_index() - 1];
    }
    __syncthreads();
    sums[thread_index()] = before + threadIdx.x + 1;
    __threadfence();
    __syncthreads();
    if (threadIdx.x == 0) *ready_count = *ready_count + 1;
}

CASE(each_block_waits_for_the_last) {
    int* sums = managed<int>(count);
    chain_sums<<<side, side>>>(sums, managed<int>());
    wait_for_gpu();
    REQUIRE(sums[count - 1] == count);
}

__device__ void wait_for_grid(unsigned* arrivals, unsigned round) {
    __syncthreads();
    if (threadIdx.x == 0) {
        __threadfence();
        atomicAdd(arrivals, 1);
        while (atomicAdd(arrivals, 0) < round * gridDim.x) {
        }
        __threadfence();
    }
    __syncthreads();
}

__device__ int descend(unsigned* arrivals, int depth) {
    if (depth == 0) return 0;
    const int below = descend(arrivals, depth - 1);
    wait_for_grid(arrivals, depth);
    return 2 * below + 1;
}

__global__ void wait_in_recursion(int* results, unsigned* arrivals) {
    results[thread_index()] = descend(arrivals, 5);
}

CASE(barrier_for_the_grid_in_a_recursion) {
    int* results = managed<int>(12);
    wait_in_recursion<<<3, 4>>>(results, managed<unsigned>());
    wait_for_gpu();
    REQUIRE(results[0] == 31 && results[11] == 31);
}

// Each block's shared memory and local variables must outlast the others' turns.
__global__ void rotate(int* values, int* sums, unsigned* arrivals) {
    __shared__ int own[count / 3];
    extern __shared__ int seen[];
    seen[threadIdx.x] = 0;
    for (unsigned round = 0; round < 5; ++round) {
        own[threadIdx.x] = values[(thread_index() + 50) % count];
        wait_for_grid(arrivals, 2 * round + 1);
        seen[threadIdx.x] += values[thread_index()] = own[threadIdx.x];
        wait_for_grid(arrivals, 2 * round + 2);
    }
    sums[thread_index()] = seen[threadIdx.x];
}

CASE(barrier_for_the_grid) {
    int* values = numbered();
    int* sums = managed<int>(count);
    rotate<<<3, count / 3, count / 3 * sizeof(int)>>>(values, sums, managed<unsigned>());
    wait_for_gpu();
    for (int i = 0; i < count; ++i) {
        int sum = 0;
        for (int round = 1; round <= 5; ++round) sum += (i + 50 * round) % count;
        REQUIRE(values[i] == (i + 250) % count && sums[i] == sum);
    }
}

__global__ void wait_for_next_block(int* message, volatile int* is_ready) {
    if (blockIdx.x == 1) {
        message[threadIdx.x] = 5;
        __syncwarp();
        __threadfence();
        if (threadIdx.x == 0) *is_ready = 1;
        return;
    }
    while (threadIdx.x == 0 && *is_ready == 0) {
    }
    __syncwarp();
    message[threadIdx.x] *= 2;
}

CASE(message_from_a_later_block) {
    int* message = managed<int>(32);
    wait_for_next_block<<<2, 32>>>(message, managed<int>());
    wait_for_gpu();
    REQUIRE(message[31] == 10);
}

__global__ void pass_back(volatile int* states) {
    const int i = thread_index();
    for (int state = 0; state == 0; states[i] = state) state = i + 1 == count || states[i + 1] != 0;
}

CASE(waiting_while_writing) {
    int* states = filled(0);
    pass_back<<<3, count / 3>>>(states);
    wait_for_gpu();
    REQUIRE(states[0] == 1);
}

__global__ void count_in_turn(unsigned* next_ticket, volatile unsigned* serving, int* total) {
    const unsigned ticket = atomicAdd(next_ticket, 1);
    while (*serving != ticket) {
    }
    __threadfence();
    ++*total;
    __threadfence();
    *serving = *serving + 1;
}

CASE(ticket_lock) {
    int* total = managed<int>();
    count_in_turn<<<6, 1>>>(managed<unsigned>(), managed<unsigned>(), total);
    count_in_turn<<<2, 40>>>(managed<unsigned>(), managed<unsigned>(), total);
    wait_for_gpu();
    REQUIRE(*total == 86);
}
