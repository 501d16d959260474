// What a study found, in words and in plots, beside what the paper found. Each is made from the
// figures, and one whose figures are missing is left out.
#pragma once

#include "page/page.hpp"
#include "study/results.hpp"

namespace study {

struct finding {
    std::string question;
    std::string published;
    std::string here;
};

std::vector<finding> findings_of(const results& part);
std::vector<page::fields> figures_of(const results& part, int batch_size);  // for study.html

// "1,840 ± 20", or "1,840" from a single trial.
std::string throughput_text(const row& point);

std::string percent(double fraction);

}  // namespace study
