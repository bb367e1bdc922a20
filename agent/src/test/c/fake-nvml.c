/*
 * A stand-in for libnvidia-ml, for tests.
 *
 *     cc -shared -fPIC -o libnvidia-ml.so.1 fake-nvml.c -ldl
 *
 * Each nvmlInit reads the scenario from the file beside the library that has ".scenario" added to
 * its name. A line is a card, in NVML's order, or the one line that starts with "driver". Words are
 * KEY=VALUE, and all but pci are optional:
 *
 *     pci=0000:3b:00.0   name=NVIDIA_RTX_A5000 (underscores are spaces)   uuid=GPU-...   minor=0
 *     mib=24564   capability=8.6   cpus=0-11,24-35   mig=1
 *     path=0.0.1.1       NUMA node, host bridge, upper and lower PCIe switch
 *     nvlinks=0000:5e:00.0,switch,off       where each link leads
 *     fail=GetName:15    that call, or with * every call on a handle, returns that nvmlReturn_t
 *     unlisted=1         left out of the count, as a container's other cards are
 *
 *     driver fail=Init:9      driver delay=SECONDS
 *
 * With -DREAL_HEADER and nvml.h on the include path, it takes its types from there, and the
 * compiler checks each signature.
 */
#define _GNU_SOURCE
#include <dlfcn.h>
#include <stddef.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#ifdef REAL_HEADER
#include <nvml.h>
#else
typedef int nvmlReturn_t, nvmlEnableState_t, nvmlGpuTopologyLevel_t, nvmlIntNvLinkDeviceType_t;
typedef void *nvmlDevice_t;
typedef struct {
    char busIdLegacy[16];
    unsigned domain, bus, device, pciDeviceId, pciSubSystemId;
    char busId[32];
} nvmlPciInfo_t;
typedef struct {
    unsigned long long total, free, used;
} nvmlMemory_t;
#endif

_Static_assert(sizeof(nvmlPciInfo_t) == 68 && offsetof(nvmlPciInfo_t, busId) == 36, "PCI layout");
_Static_assert(sizeof(nvmlMemory_t) == 24 && offsetof(nvmlMemory_t, total) == 0, "memory layout");

enum { UNINITIALIZED = 1, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6, TOO_SMALL = 7 };
enum { MAX_CARDS = 64, LINE = 1024 };

static char driver[LINE], cards[MAX_CARDS][LINE];
static unsigned card_count, started;

/* The value of a key on a line, good until the next call. */
static char *value(const void *line, const char *key, const char *otherwise) {
    static char found[LINE];
    char label[32];
    snprintf(label, sizeof label, " %s=", key);
    const char *at = strstr(line, label);
    at = at ? at + strlen(label) : otherwise;
    snprintf(found, sizeof found, "%.*s", (int)strcspn(at, " \r\n"), at);
    return found;
}

static int failure(const void *line, const char *call) {
    if (!started) return UNINITIALIZED;
    char *name = value(line, "fail", ":0"), *code = strchr(name, ':');
    *code++ = 0;
    return !strcmp(name, call) || (!strcmp(name, "*") && strcmp(call, "GetHandle")) ? atoi(code) : 0;
}

#define MAY_FAIL(line, call) \
    do { \
        int code = failure(line, call); \
        if (code) return code; \
    } while (0)

static unsigned position(nvmlDevice_t card) { return ((char *)card - cards[0]) / LINE; }

static int copy(char *to, unsigned size, const char *text) {
    if (strlen(text) >= size) return TOO_SMALL;
    strcpy(to, text);
    return 0;
}

static int fill_pci(nvmlPciInfo_t *pci, const char *address) {
    unsigned function;
    memset(pci, 0, sizeof *pci);
    if (sscanf(address, "%x:%x:%x.%x", &pci->domain, &pci->bus, &pci->device, &function) != 4)
        return NOT_SUPPORTED;
    snprintf(pci->busId, sizeof pci->busId, "%08X:%02X:%02X.%X", pci->domain, pci->bus, pci->device, function);
    return 0;
}

static const char *nvlink(nvmlDevice_t card, unsigned link) {
    char *peer = strtok(value(card, "nvlinks", ""), ",");
    while (peer && link--) peer = strtok(NULL, ",");
    return peer;
}

nvmlReturn_t nvmlInit_v2(void) {
    Dl_info self;
    char path[4096], line[LINE] = " ";
    dladdr(driver, &self);
    snprintf(path, sizeof path, "%s.scenario", self.dli_fname);
    FILE *scenario = fopen(path, "r");
    if (!scenario) return 9;
    card_count = driver[0] = 0;
    while (fgets(line + 1, LINE - 1, scenario)) {
        if (!strncmp(line, " driver", 7)) strcpy(driver, line);
        else if (strstr(line, " pci=") && card_count < MAX_CARDS) strcpy(cards[card_count++], line);
    }
    fclose(scenario);
    sleep(atoi(value(driver, "delay", "0")));
    started = 1;
    return failure(driver, "Init");
}

nvmlReturn_t nvmlShutdown(void) {
    started = 0;
    return 0;
}

const char *nvmlErrorString(nvmlReturn_t result) {
    switch ((int)result) {
    case 4: return "Insufficient Permissions";
    case 9: return "Driver Not Loaded";
    case 15: return "GPU is lost";
    case 18: return "Driver/library version mismatch";
    default: return "Unknown Error";
    }
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
    MAY_FAIL(driver, "GetCount");
    *count = 0;
    for (unsigned i = 0; i < card_count; i++) *count += !*value(cards[i], "unlisted", "");
    return 0;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *card) {
    for (unsigned i = 0; i < card_count; i++) {
        if (*value(cards[i], "unlisted", "") || index--) continue;
        MAY_FAIL(cards[i], "GetHandle");
        *card = (nvmlDevice_t)cards[i];
        return 0;
    }
    return INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *address, nvmlDevice_t *card) {
    for (unsigned i = 0; i < card_count; i++) {
        if (*value(cards[i], "unlisted", "") || strcmp(value(cards[i], "pci", ""), address)) continue;
        MAY_FAIL(cards[i], "GetHandle");
        *card = (nvmlDevice_t)cards[i];
        return 0;
    }
    return NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t card, char *name, unsigned size) {
    MAY_FAIL(card, "GetName");
    char *words = value(card, "name", "NVIDIA_RTX_A5000");
    for (char *gap; (gap = strchr(words, '_'));) *gap = ' ';
    return copy(name, size, words);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t card, char *uuid, unsigned size) {
    MAY_FAIL(card, "GetUUID");
    char made_up[64];
    snprintf(made_up, sizeof made_up, "GPU-%08x-0000-4000-8000-000000000000", position(card));
    return copy(uuid, size, value(card, "uuid", made_up));
}

nvmlReturn_t nvmlDeviceGetPciInfo_v3(nvmlDevice_t card, nvmlPciInfo_t *pci) {
    MAY_FAIL(card, "GetPciInfo");
    return fill_pci(pci, value(card, "pci", ""));
}

nvmlReturn_t nvmlDeviceGetMinorNumber(nvmlDevice_t card, unsigned *minor) {
    MAY_FAIL(card, "GetMinorNumber");
    if (sscanf(value(card, "minor", ""), "%u", minor) != 1) *minor = position(card);
    return 0;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo(nvmlDevice_t card, nvmlMemory_t *memory) {
    MAY_FAIL(card, "GetMemoryInfo");
    memory->total = strtoull(value(card, "mib", "24564"), NULL, 10) << 20;
    memory->used = memory->total / 50;
    memory->free = memory->total - memory->used;
    return 0;
}

nvmlReturn_t nvmlDeviceGetCudaComputeCapability(nvmlDevice_t card, int *major, int *minor) {
    MAY_FAIL(card, "GetCudaComputeCapability");
    sscanf(value(card, "capability", "8.6"), "%d.%d", major, minor);
    return 0;
}

nvmlReturn_t nvmlDeviceGetMigMode(nvmlDevice_t card, unsigned *current, unsigned *pending) {
    MAY_FAIL(card, "GetMigMode");
    *pending = 0;
    return sscanf(value(card, "mig", ""), "%u", current) == 1 ? 0 : NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetCpuAffinity(nvmlDevice_t card, unsigned words, unsigned long *mask) {
    MAY_FAIL(card, "GetCpuAffinity");
    char *range = strtok(value(card, "cpus", ""), ",");
    if (!range) return NOT_SUPPORTED;
    memset(mask, 0, words * sizeof *mask);
    for (; range; range = strtok(NULL, ",")) {
        unsigned first, last;
        if (sscanf(range, "%u-%u", &first, &last) == 1) last = first;
        for (; first <= last && first / 64 < words; first++) mask[first / 64] |= 1UL << first % 64;
    }
    return 0;
}

nvmlReturn_t nvmlDeviceGetTopologyCommonAncestor(nvmlDevice_t one, nvmlDevice_t other,
                                                 nvmlGpuTopologyLevel_t *level) {
    MAY_FAIL(one, "GetTopologyCommonAncestor");
    MAY_FAIL(other, "GetTopologyCommonAncestor");
    int a[4] = {0}, b[4] = {0}, shared = 0;
    sscanf(value(one, "path", "0.0.0.0"), "%d.%d.%d.%d", a, a + 1, a + 2, a + 3);
    sscanf(value(other, "path", "0.0.0.0"), "%d.%d.%d.%d", b, b + 1, b + 2, b + 3);
    while (shared < 4 && a[shared] == b[shared]) shared++;
    *level = 50 - 10 * shared;
    return 0;
}

nvmlReturn_t nvmlDeviceGetNvLinkState(nvmlDevice_t card, unsigned link, nvmlEnableState_t *active) {
    MAY_FAIL(card, "GetNvLinkState");
    const char *peer = nvlink(card, link);
    if (!peer) return link < 18 ? NOT_SUPPORTED : INVALID_ARGUMENT;
    *active = strcmp(peer, "off") != 0;
    return 0;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemoteDeviceType(nvmlDevice_t card, unsigned link,
                                                 nvmlIntNvLinkDeviceType_t *type) {
    MAY_FAIL(card, "GetNvLinkRemoteDeviceType");
    const char *peer = nvlink(card, link);
    if (!peer) return INVALID_ARGUMENT;
    *type = strcmp(peer, "switch") ? 0 : 2;
    return 0;
}

nvmlReturn_t nvmlDeviceGetNvLinkRemotePciInfo_v2(nvmlDevice_t card, unsigned link, nvmlPciInfo_t *pci) {
    MAY_FAIL(card, "GetNvLinkRemotePciInfo");
    const char *peer = nvlink(card, link);
    return peer ? fill_pci(pci, peer) : INVALID_ARGUMENT;
}
