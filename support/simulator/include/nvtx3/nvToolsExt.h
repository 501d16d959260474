// NVTX ranges and marks, which become `range` records in the trace.
#pragma once

#include <stdint.h>

#define NVTX_VERSION 3
#define NVTX_EVENT_ATTRIB_STRUCT_SIZE ((uint16_t)sizeof(nvtxEventAttributes_t))

enum nvtxColorType_t { NVTX_COLOR_UNKNOWN, NVTX_COLOR_ARGB };
enum nvtxMessageType_t { NVTX_MESSAGE_UNKNOWN, NVTX_MESSAGE_TYPE_ASCII };

// The trace keeps only the message.
struct nvtxEventAttributes_t {
    uint16_t version;
    uint16_t size;
    uint32_t category;
    int32_t colorType;
    uint32_t color;
    int32_t messageType;
    union {
        const char* ascii;
    } message;
};

using nvtxRangeId_t = uint64_t;

int nvtxRangePushA(const char* name);
int nvtxRangePop();
nvtxRangeId_t nvtxRangeStartA(const char* name);
void nvtxRangeEnd(nvtxRangeId_t range);

inline void nvtxMarkA(const char* name) {
    nvtxRangeEnd(nvtxRangeStartA(name));
}

inline int nvtxRangePushEx(const nvtxEventAttributes_t* event) {
    return nvtxRangePushA(event->message.ascii);
}

inline nvtxRangeId_t nvtxRangeStartEx(const nvtxEventAttributes_t* event) {
    return nvtxRangeStartA(event->message.ascii);
}

#define nvtxRangePush nvtxRangePushA
#define nvtxRangeStart nvtxRangeStartA
#define nvtxMark nvtxMarkA
