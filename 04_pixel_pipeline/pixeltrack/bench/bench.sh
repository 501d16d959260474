#!/usr/bin/env bash
# bench.sh BUILD DATA BACKEND...: the figures of docs/performance.md, for cpu and for gpu.
# Every run of pixeltrack but the cold one is validated, and all use explicit memory only.
set -euo pipefail
shopt -s inherit_errexit
build=$1 data=$2
shift 2
cores=$(nproc)

# run BACKEND THREADS STREAMS BATCH_SIZE WARMUP EVENTS FLAG...
run() {
    "$build/$1/pixeltrack" --data "$data" --transfer --validation --numberOfThreads "$2" \
        --numberOfStreams "$3" --batchSize "$4" --warmupEvents "$5" --maxEvents "$6" "${@:7}"
}

rate() { run "$@" | awk '/^Processed/ { printf "%.0f\n", $8 }'; }

at_most_cores() { echo $(($1 < cores ? $1 : cores)); }

# five FUNCTION ARGUMENT...: prints "median (lowest to highest)".
five() {
    for _ in 1 2 3 4 5; do "$@"; done | sort -n | xargs | awk '{ print $3 " (" $1 " to " $5 ")" }'
}

latency_us() { run gpu 1 1 1 300 2000 | awk '/^Processed/ { printf "%.0f\n", 1e6 / $8 }'; }

# Validating would add the digests of the file's events, which is much of so short a run.
cold_rate() {
    "$build/gpu/pixeltrack" --data "$data" --transfer --numberOfThreads "$1" --maxEvents 1000 |
        awk '/^Processed/ { printf "%.0f\n", $8 }'
}

peak_mib() { run "$@" --statistics | awk '/^Peak/ { print $8 }'; }

row() { printf '  %-58s %s\n' "$1" "$2"; }

bench_cpu() {
    local threads result
    echo "cpu, events/s (measured)"
    for ((threads = 1; threads <= cores; threads *= 2)); do
        result=$(rate cpu "$threads" 0 1 "$threads" $((100 * threads)))
        printf '  %3d threads %7s\n' "$threads" "$result"
    done
    result=$(five rate cpu 1 1 1 1 100)
    row "One core, events/s, median of five" "$result"
    run cpu 1 1 1 0 100 --statistics | sed -n '/^Time per/,/^Peak/p'
}

bench_sweep() {
    local batch streams result
    echo "Events/s, with a thread for each stream (measured)"
    printf '  %-10s' "batch size"
    printf '%11s' "1 stream" "2 streams" "4 streams" "8 streams" "16 streams"
    for batch in 1 8 32 64; do
        printf '\n  %10d' "$batch"
        for streams in 1 2 4 8 16; do
            result=$(rate gpu "$(at_most_cores "$streams")" "$streams" "$batch" \
                $((batch * streams * 10 + 100)) $((batch < 8 ? 3200 : streams < 8 ? 12800 : 38400)))
            printf '%11s' "$result"
        done
    done
    echo
}

# bandwidth COPY_GB_PER_SECOND WORKLOAD FLAG...
bandwidth() {
    "$build/gpu/$2" "${@:3}" |
        awk -v copy="$1" -v name="$2" \
            '/^Kernel:/ { printf "  %-13s %5.0f GB/s, %.0f%% of that\n", name, $2, 100 * $2 / copy }'
}

bench_gpu() {
    local threads result
    threads=$(at_most_cores 8)
    run gpu 1 1 32 320 3200 --statistics | sed -n '/^Running/p; /^Time per/,/^  total/p'
    echo
    bench_sweep
    echo
    echo "Medians of five, with $threads threads (measured)"
    result=$(five peak_mib gpu "$threads" 16 32 0 6400)
    row "16 streams, batches of 32: device memory, MiB" "$result"
    result=$(five rate gpu "$threads" 16 32 6400 64000)
    row "16 streams, batches of 32: events/s" "$result"
    result=$(five rate gpu "$threads" 8 1 1600 8000)
    row "Single events, 8 in flight: events/s" "$result"
    result=$(five latency_us)
    row "One event alone, on one thread: microseconds" "$result"
    result=$(five cold_rate "$threads")
    row "1000 events with no warm-up and default flags: events/s" "$result"
    echo
    result=$("$build/gpu/copy_bandwidth")
    echo "Copy within the GPU (measured): $result GB/s"
    bandwidth "$result" scale_vector --count 134217728
    bandwidth "$result" jacobi --width 16384 --height 8192 --sweeps 5
}

for backend in "$@"; do
    "bench_$backend"
    echo
done
