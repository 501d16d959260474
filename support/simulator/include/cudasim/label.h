// For code that allocates on behalf of others, where the source's name says nothing.
#pragma once

namespace cudasim {

// Until it is called with null, this thread's allocations get this name, which must last as long.
void label_allocations(const char* name);

}  // namespace cudasim
