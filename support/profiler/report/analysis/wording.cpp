#include "report/analysis/wording.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "text/numbers.hpp"

namespace report {
namespace {

using text::counted;
using text::format_bytes;

class speaker {
public:
    speaker(const history& past, const std::vector<account>& accounts, const finding& found,
            name_style style)
        : past_(past), accounts_(accounts), found_(found), style_(style) {}

    std::pair<std::string, std::string> headline_and_comment() const;
    std::string line(const charge& part) const;
    std::string coldness() const;

private:
    // The costliest, in the order of their allocation.
    std::string names(std::vector<std::size_t> arrays) const {
        std::sort(arrays.begin(), arrays.begin() + std::min(arrays.size(), most_listed));
        std::vector<std::string> all;
        all.reserve(arrays.size());
        for (const std::size_t each : arrays) all.push_back(style_(cut(past_.arrays[each].name)));
        return listed(all);
    }

    const account& account_of(std::size_t array) const {
        return *std::ranges::find(accounts_, array, &account::array);
    }

    static std::string time(std::uint64_t ns) { return text::format_seconds(1e-9 * ns); }

    // Pages move whole, so a small array is charged for far more than it holds.
    static std::string size(const flow& sum) {
        std::string whole = format_bytes(sum.size_bytes);
        if (8 * sum.padding_bytes <= sum.size_bytes) return whole;
        const std::uint64_t own_bytes = sum.size_bytes - sum.padding_bytes;
        const bool is_most = own_bytes < sum.padding_bytes;
        return fmt::format("{} ({}{} of it unused space nearby)", whole, is_most ? "all but " : "",
                           format_bytes(is_most ? own_bytes : sum.padding_bytes));
    }

    std::string crossed() const;
    std::string dragged() const;
    std::string fetched(bool is_host) const;
    std::string totals() const;

    const history& past_;
    const std::vector<account>& accounts_;
    const finding& found_;
    name_style style_;
};

std::string speaker::crossed() const {
    const account* most = &account_of(found_.arrays[0]);
    bool differ = false;
    for (const std::size_t array : found_.arrays) {
        const account& each = account_of(array);
        differ |= each.crossings != most->crossings;
        if (each.crossings > most->crossings) most = &each;
    }
    const bool is_part = 2 * most->most_travelled_bytes < past_.arrays[most->array].size_bytes;
    return fmt::format("{}{} crossed {}{} times.", is_part ? "Part of " : "", names(found_.arrays),
                       differ ? "up to " : "", text::with_commas(most->crossings));
}

std::string speaker::dragged() const {
    const std::size_t culprit = found_.charges[0].sum.culprit;
    const bool has_others = std::ranges::any_of(found_.charges, [&](const charge& each) {
        return each.sum.wasted_bytes != 0 && each.sum.culprit != culprit;
    });
    return fmt::format("{} dragged {} along{}.", names({culprit}), names(found_.arrays),
                       has_others ? ", as did other neighbours" : "");
}

std::string speaker::fetched(bool is_host) const {
    if (!past_.sees_migrations_to(is_host ? trace::cpu : 0))
        return "What that fetched was not counted.";
    return found_.sum.size_bytes == 0 ? "That only made or mapped pages."
                                      : "That fetched " + size(found_.sum) + ".";
}

std::string speaker::totals() const {
    const trace::traffic& total =
        past_.header.has_paging ? past_.totals.total : past_.totals.copies;
    return fmt::format("{} went to the GPU, and {} to the host.", format_bytes(total.h2d_bytes),
                       format_bytes(total.d2h_bytes));
}

std::pair<std::string, std::string> speaker::headline_and_comment() const {
    using enum finding_kind;
    const flow& sum = found_.sum;
    const std::string arrays = names(found_.arrays);
    // An array that only came along has no faults of its own.
    const std::string faults = sum.fault_count == 0 ? "pages" : counted(sum.fault_count, "fault");
    const std::string moved = "That moved " + size(sum) + ".";
    switch (found_.kind) {
        case evictions:
            return {"The GPU ran out of room, and evicted pages of " + arrays + ".",
                    "In all, " + size(sum) + " came and went."};
        case passengers:
            return {dragged(), moved +
                                   " Small allocations share pages and 2 MiB blocks, so keep "
                                   "what the host uses apart from what kernels use."};
        case ping_pong:
            return {
                crossed(),
                moved + (found_.is_read_only
                             ? " Both sides only read, so with ReadMostly each would keep a copy."
                             : " The host and the GPU take turns.")};
        case repeated: {
            const bool has_come_back = account_of(found_.arrays[0]).to_host_bytes != 0;
            return {crossed(), has_come_back ? moved : moved + " Does it change each time?"};
        }
        case unused: {
            const account& sums = account_of(found_.arrays[0]);
            return {"Kernels used little of " + arrays + ".",
                    fmt::format("They used {}, and {} went to the GPU.",
                                format_bytes(sums.used_bytes), format_bytes(sums.to_gpu_bytes))};
        }
        case pageable:
            return {
                "Copies of " + arrays + " use pageable memory.",
                moved + " From pinned memory they are faster, and can overlap with other work."};
        case gpu_faults:
            return {fmt::format("Kernels waited for {} to get {}.", faults, arrays),
                    fetched(false) + " A prefetch does the same work with no fault."};
        case host_faults:
            return {fmt::format("The host waited for {} to get {}.", faults, arrays),
                    fetched(true)};
        case first_touch:
            return {fmt::format("The host took {} on {} that moved nothing.", faults, arrays),
                    "Such faults only make or map pages."};
        case remote:
            return {
                fmt::format("Kernels used {} of {} remotely.", size(sum), arrays),
                std::string("No page moves, but every launch pays again.") +
                    (sum.cost_ns != 0 ? " The time is that of the launches that it limited." : "")};
        case cold_start:
            return {"Most of the time in faults is a cold start.",
                    fmt::format("Of {} in all, {} came {}.", time(sum.cost_ns), time(sum.cold_ns),
                                past_.has_warm_up ? "before the program started its clock"
                                                  : "before any kernel ran a second time")};
        case thrashing: {
            const std::uint64_t waits = past_.totals.throttling_count;
            return {"The driver saw pages thrash " + counted(past_.totals.thrashing_count, "time") +
                        ".",
                    waits == 0 ? "" : "It made one side wait " + counted(waits, "time") + "."};
        }
        case duplicated:
            return {"Pages of " + arrays + " were duplicated.",
                    "Each side reads a copy of its own until one writes."};
        case untimed:
            return {"This trace has no times for paging, so the findings are in order of bytes.",
                    ""};
        case only_copies:
            return {"Only copies were counted.", totals()};
        case incomplete:
            return {"Some counts are absent.", "What follows is only a part of what happened."};
        case no_traffic:
            return {"Nothing was copied or migrated.", ""};
        case no_waits:
            return {"No kernel waited for a page.", totals()};
        case plain:
            break;
    }
    return {totals(), ""};
}

std::string speaker::coldness() const {
    const flow& sum = found_.sum;
    if (!past_.has_costs || found_.charges.empty() || 2 * sum.cold_ns <= sum.cost_ns) return "";
    return sum.cold_ns == sum.cost_ns ? " All of this is a cold start."
                                      : " Of this, " + time(sum.cold_ns) + " is a cold start.";
}

std::string speaker::line(const charge& part) const {
    const flow& sum = part.sum;
    const std::string arrays = names(part.arrays);
    const std::string bytes = size(sum) + " of " + arrays;
    const std::string to = " to " + processor_name(sum.to);
    switch (sum.why) {
        case reason::fault:
            if (sum.fault_count == 0) return "faults moved " + bytes + to;
            return counted(sum.fault_count, "fault") + " on " + arrays +
                   (sum.size_bytes == 0 ? ", by " + processor_name(sum.to)
                                        : " moved " + size(sum) + to);
        case reason::neighbour:
            return "faults on " + names({sum.culprit}) + " took " + bytes + " along" + to;
        case reason::prefetch:
            if (sum.culprit == 0) return "prefetched " + bytes + to;
            return "prefetching " + names({sum.culprit}) + " took " + bytes + " along" + to;
        case reason::copy:
            return "copied " + bytes + to;
        case reason::eviction:
            return "evicted " + bytes;
        case reason::launch:
            return "the launch moved " + bytes + to;
        case reason::advice:
            return "advice moved " + bytes + to;
        case reason::counter:
            return "frequent use drew " + bytes + to;
        case reason::remote:
            return "used " + bytes + " across the bus";
        case reason::touch:
            break;
    }
    return "the host also touches " + arrays + ", and takes no fault only because another line did";
}

}  // namespace

worded_finding put_into_words(const history& past, const std::vector<account>& accounts,
                              const finding& found, name_style style, std::size_t most_lines) {
    const speaker says(past, accounts, found, style);
    const auto seconds_of = [&](const flow& sum) {
        return past.has_costs ? 1e-9 * sum.cost_ns : 0;
    };
    const auto [headline, comment] = says.headline_and_comment();
    worded_finding worded = {found.charges.empty() ? 0 : seconds_of(found.sum), headline,
                             comment + says.coldness()};
    if (most_lines == 0) return worded;

    // One more is no longer than a line that stands for it.
    const std::size_t count = found.charges.size();
    const std::size_t shown_count = count <= most_lines + 1 ? count : most_lines;
    flow rest;
    for (std::size_t i = 0; i < count; ++i) {
        const charge& each = found.charges[i];
        if (i >= shown_count) rest += each.sum;
        if (i < shown_count)
            worded.lines.push_back({each.sum.place, seconds_of(each.sum), says.line(each)});
    }
    if (shown_count < count) {
        worded.lines.push_back(
            {0, seconds_of(rest), "and " + counted(count - shown_count, "smaller flow")});
    }
    for (std::size_t i = 0; i < std::min(found.touches.size(), most_lines); ++i)
        worded.lines.push_back({found.touches[i].sum.place, 0, says.line(found.touches[i])});
    return worded;
}

std::string cut(const std::string& text, std::size_t most_bytes) {
    if (text.size() <= most_bytes) return text;
    // Never within a character.
    while (most_bytes > 0 && (text[most_bytes] & 0xc0) == 0x80) --most_bytes;
    return text.substr(0, most_bytes) + "…";
}

std::string listed(const std::vector<std::string>& items, std::size_t most_items) {
    std::string text;
    for (std::size_t i = 0; i < items.size(); ++i) {
        const bool is_last = i + 1 == items.size();
        if (i == most_items && !is_last)
            return text + " and " + text::with_commas(items.size() - i) + " more";
        text += (i == 0 ? "" : is_last ? " and " : ", ") + items[i];
    }
    return text;
}

std::string wrapped(const std::string& lead, const std::string& text) {
    constexpr std::size_t width = 100;
    std::string lines;
    std::string line = lead;
    std::istringstream words(text);
    for (std::string word; words >> word; line += word) {
        if (line.size() == lead.size()) continue;
        if (line.size() + word.size() < width) {
            line += ' ';
        } else {
            lines += std::exchange(line, std::string(lead.size(), ' ')) + '\n';
        }
    }
    return lines + line + '\n';
}

std::string processor_name(int processor) {
    if (processor == trace::cpu) return "the host";
    return processor == 0 ? "the GPU" : "GPU " + std::to_string(processor);
}

}  // namespace report
