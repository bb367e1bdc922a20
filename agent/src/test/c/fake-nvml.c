/*
 * A stand-in for libnvidia-ml, for tests.
 *
 *     cc -shared -fPIC -o libnvidia-ml.so.1 fake-nvml.c -ldl
 *
 * The scenario is the file beside the library that has ".scenario" added to its name. It is read
 * again by each nvmlInit and nvmlDeviceGetCount, so a test may replace it (by renaming) at any time.
 * While NVML is initialised there is a file with ".open" added to the library's name.
 *
 * A line is a card, in NVML's order, a MIG slice, or the one line that starts with "driver". Words
 * are KEY=VALUE. A card needs only pci, which its default UUID is made from:
 *
 *     pci=0000:3b:00.0   name=NVIDIA_RTX_A5000 (underscores are spaces)   uuid=GPU-...   minor=0
 *     mib=24564   capability=8.6   cpus=0-11,24-35   mig=1   eccmode=1
 *     path=0.0.1.1       NUMA node, host bridge, upper and lower PCIe switch
 *     nvlinks=0000:5e:00.0,switch,off       where each link leads
 *     fail=GetName:15    that call, or with * every call on a handle, returns that nvmlReturn_t
 *     unlisted=1         left out of the count, as a container's other cards are
 *     load=85            per cent
 *     compute=4242:900,4243:20   graphics=1100:300       processes, as PID:MIB
 *     used=1300          MiB; by default the sum of the processes
 *     ecc=2              uncorrectable errors
 *     remap=pending      or failed         retire=pending
 *     recovery=1         the nvmlDeviceGpuRecoveryAction_t; by default too old a driver to say
 *     xid=79             an event, sent once each time that the value changes
 *
 * A slice of a card that has mig=1 needs its first three keys, and takes uuid, mib, compute and used:
 *
 *     slice=1g.10gb on=0000:3b:00.0 id=7
 *
 *     driver fail=Init:9      driver delay=SECONDS (in nvmlInit)
 *     driver hang=1           nvmlDeviceGetCount blocks until the scenario no longer says so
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
typedef int nvmlMemoryErrorType_t, nvmlEccCounterType_t;
typedef void *nvmlEventSet_t;
typedef struct {
    unsigned version;
    unsigned long long total, reserved, free, used;
} nvmlMemory_v2_t;
typedef struct {
    unsigned gpu, memory;
} nvmlUtilization_t;
typedef struct {
    unsigned pid;
    unsigned long long usedGpuMemory;
    unsigned gpuInstanceId, computeInstanceId;
} nvmlProcessInfo_t;
typedef struct {
    nvmlDevice_t device;
    unsigned long long eventType, eventData;
    unsigned gpuInstanceId, computeInstanceId;
} nvmlEventData_t;
typedef struct {
    unsigned fieldId, scopeId;
    long long timestamp, latencyUsec;
    int valueType, nvmlReturn;
    union {
        unsigned uiVal;
        unsigned long long ullVal;
    } value;
} nvmlFieldValue_t;
#endif

_Static_assert(sizeof(nvmlPciInfo_t) == 68 && offsetof(nvmlPciInfo_t, busId) == 36, "PCI layout");
_Static_assert(sizeof(nvmlMemory_t) == 24 && offsetof(nvmlMemory_t, total) == 0, "memory layout");
_Static_assert(sizeof(nvmlMemory_v2_t) == 40 && offsetof(nvmlMemory_v2_t, used) == 32, "use layout");
_Static_assert(sizeof(nvmlProcessInfo_t) == 24 && offsetof(nvmlProcessInfo_t, usedGpuMemory) == 8,
               "process layout");
_Static_assert(sizeof(nvmlEventData_t) == 32 && offsetof(nvmlEventData_t, eventData) == 16, "event layout");
_Static_assert(sizeof(nvmlFieldValue_t) == 40 && offsetof(nvmlFieldValue_t, nvmlReturn) == 28 &&
               offsetof(nvmlFieldValue_t, value) == 32, "field layout");

enum { UNINITIALIZED = 1, INVALID_ARGUMENT = 2, NOT_SUPPORTED = 3, NOT_FOUND = 6, TOO_SMALL = 7 };
enum { TIMEOUT = 10, LOST = 15, WRONG_VERSION = 25 };
enum { MAX_CARDS = 128, LINE = 1024 };

static char driver[LINE], cards[MAX_CARDS][LINE];
/* A handle is a place in cards, which a card keeps; order has those that the scenario now lists. */
static char *order[MAX_CARDS], slices[MAX_CARDS][LINE];
static unsigned card_count, slice_count, started, watched[MAX_CARDS], sent_xid[MAX_CARDS];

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
    if (strstr(line, " gone ")) return LOST;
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

static const char *beside(const char *ending) {
    static char path[4096];
    Dl_info self;
    dladdr(driver, &self);
    snprintf(path, sizeof path, "%s%s", self.dli_fname, ending);
    return path;
}

static int same(const void *one, const char *key, const void *other, const char *other_key) {
    char first[LINE];
    strcpy(first, value(one, key, ""));
    return !strcmp(first, value(other, other_key, ""));
}

static int read_scenario(void) {
    char line[LINE] = " ";
    FILE *scenario = fopen(beside(".scenario"), "r");
    if (!scenario) return 9;
    while (card_count) strcat(order[--card_count], " gone ");
    slice_count = driver[0] = 0;
    while (fgets(line + 1, LINE - 16, scenario)) {
        if (!strncmp(line, " driver", 7)) strcpy(driver, line);
        else if (strstr(line, " slice=") && slice_count < MAX_CARDS) strcpy(slices[slice_count++], line);
        else if (strstr(line, " pci=") && card_count < MAX_CARDS) {
            unsigned at = 0;
            while (at < MAX_CARDS - 1 && *cards[at] && !same(cards[at], "pci", line, "pci")) at++;
            order[card_count++] = strcpy(cards[at], line);
        }
    }
    fclose(scenario);
    return 0;
}

nvmlReturn_t nvmlInit_v2(void) {
    int code = read_scenario();
    if (code) return code;
    sleep(atoi(value(driver, "delay", "0")));
    started = 1;
    MAY_FAIL(driver, "Init");
    FILE *mark = fopen(beside(".open"), "w");
    if (mark) fclose(mark);
    return 0;
}

nvmlReturn_t nvmlShutdown(void) {
    started = 0;
    unlink(beside(".open"));
    return 0;
}

const char *nvmlErrorString(nvmlReturn_t result) {
    switch ((int)result) {
    case 4: return "Insufficient Permissions";
    case 9: return "Driver Not Loaded";
    case 15: return "GPU is lost";
    case 16: return "GPU requires reset";
    case 18: return "Driver/library version mismatch";
    default: return "Unknown Error";
    }
}

nvmlReturn_t nvmlDeviceGetCount_v2(unsigned *count) {
    while (!read_scenario() && *value(driver, "hang", "")) usleep(20000);
    MAY_FAIL(driver, "GetCount");
    *count = 0;
    for (unsigned i = 0; i < card_count; i++) *count += !*value(order[i], "unlisted", "");
    return 0;
}

nvmlReturn_t nvmlDeviceGetHandleByIndex_v2(unsigned index, nvmlDevice_t *card) {
    for (unsigned i = 0; i < card_count; i++) {
        if (*value(order[i], "unlisted", "") || index--) continue;
        MAY_FAIL(order[i], "GetHandle");
        *card = (nvmlDevice_t)order[i];
        return 0;
    }
    return INVALID_ARGUMENT;
}

nvmlReturn_t nvmlDeviceGetHandleByPciBusId_v2(const char *address, nvmlDevice_t *card) {
    for (unsigned i = 0; i < card_count; i++) {
        if (*value(order[i], "unlisted", "") || strcmp(value(order[i], "pci", ""), address)) continue;
        MAY_FAIL(order[i], "GetHandle");
        *card = (nvmlDevice_t)order[i];
        return 0;
    }
    return NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetName(nvmlDevice_t card, char *name, unsigned size) {
    MAY_FAIL(card, "GetName");
    if (*value(card, "slice", "")) {
        snprintf(name, size, "NVIDIA A100 MIG %.40s", value(card, "slice", ""));
        return 0;
    }
    char *words = value(card, "name", "NVIDIA_RTX_A5000");
    for (char *gap; (gap = strchr(words, '_'));) *gap = ' ';
    return copy(name, size, words);
}

nvmlReturn_t nvmlDeviceGetUUID(nvmlDevice_t card, char *uuid, unsigned size) {
    MAY_FAIL(card, "GetUUID");
    char made_up[64];
    int slice = *value(card, "slice", "") != 0;
    unsigned id = atoi(value(card, "id", "0")), size_code = atoi(value(card, "slice", "0"));
    nvmlPciInfo_t pci;
    fill_pci(&pci, value(card, slice ? "on" : "pci", ""));
    snprintf(made_up, sizeof made_up, "%s-%08x-%02x%02x-4000-8000-%06x%06x", slice ? "MIG" : "GPU",
             pci.domain, pci.bus, pci.device, size_code, id);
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

nvmlReturn_t nvmlSystemGetCudaDriverVersion(int *version) {
    *version = 12040;
    return 0;
}

nvmlReturn_t nvmlDeviceGetEccMode(nvmlDevice_t card, unsigned *current, unsigned *pending) {
    MAY_FAIL(card, "GetEccMode");
    *pending = 0;
    return sscanf(value(card, "eccmode", ""), "%u", current) == 1 ? 0 : NOT_SUPPORTED;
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

static nvmlReturn_t processes(nvmlDevice_t card, const char *key, unsigned *count, nvmlProcessInfo_t *all) {
    unsigned room = *count;
    *count = 0;
    for (char *each = strtok(value(card, key, ""), ","); each; each = strtok(NULL, ","), ++*count) {
        long long mib = -1;
        if (*count >= room) continue;
        sscanf(each, "%u:%lld", &all[*count].pid, &mib);
        all[*count].usedGpuMemory = mib < 0 ? -1 : mib << 20;
    }
    return *count > room ? TOO_SMALL : 0;
}

nvmlReturn_t nvmlDeviceGetComputeRunningProcesses_v3(nvmlDevice_t card, unsigned *count, nvmlProcessInfo_t *all) {
    MAY_FAIL(card, "GetComputeRunningProcesses");
    return processes(card, "compute", count, all);
}

nvmlReturn_t nvmlDeviceGetGraphicsRunningProcesses_v3(nvmlDevice_t card, unsigned *count, nvmlProcessInfo_t *all) {
    MAY_FAIL(card, "GetGraphicsRunningProcesses");
    return processes(card, "graphics", count, all);
}

static unsigned long long sum(nvmlDevice_t card, const char *key) {
    unsigned long long mib = 0;
    for (char *at = value(card, key, ""); (at = strchr(at, ':'));) mib += atoll(++at);
    return mib;
}

nvmlReturn_t nvmlDeviceGetMemoryInfo_v2(nvmlDevice_t card, nvmlMemory_v2_t *memory) {
    MAY_FAIL(card, "GetMemoryInfo_v2");
    if (memory->version != (sizeof *memory | 2 << 24)) return WRONG_VERSION;
    memory->total = strtoull(value(card, "mib", "24564"), NULL, 10) << 20;
    if (sscanf(value(card, "used", ""), "%llu", &memory->used) != 1)
        memory->used = sum(card, "compute") + sum(card, "graphics");
    memory->used <<= 20;
    memory->reserved = 0;
    memory->free = memory->total - memory->used;
    return 0;
}

nvmlReturn_t nvmlDeviceGetUtilizationRates(nvmlDevice_t card, nvmlUtilization_t *use) {
    MAY_FAIL(card, "GetUtilizationRates");
    use->gpu = atoi(value(card, "load", "0"));
    use->memory = 0;
    return *value(card, "slice", "") ? INVALID_ARGUMENT : 0;
}

nvmlReturn_t nvmlDeviceGetTotalEccErrors(nvmlDevice_t card, nvmlMemoryErrorType_t type,
                                         nvmlEccCounterType_t counter, unsigned long long *count) {
    MAY_FAIL(card, "GetTotalEccErrors");
    if (type != 1 || counter != 0) return INVALID_ARGUMENT;
    return sscanf(value(card, "ecc", ""), "%llu", count) == 1 ? 0 : NOT_SUPPORTED;
}

nvmlReturn_t nvmlDeviceGetRemappedRows(nvmlDevice_t card, unsigned *corrected, unsigned *uncorrected,
                                       unsigned *pending, unsigned *failed) {
    MAY_FAIL(card, "GetRemappedRows");
    *corrected = *uncorrected = 1;
    *pending = !strcmp(value(card, "remap", ""), "pending");
    *failed = !strcmp(value(card, "remap", ""), "failed");
    return 0;
}

nvmlReturn_t nvmlDeviceGetRetiredPagesPendingStatus(nvmlDevice_t card, nvmlEnableState_t *pending) {
    MAY_FAIL(card, "GetRetiredPagesPendingStatus");
    *pending = *value(card, "retire", "") != 0;
    return 0;
}

nvmlReturn_t nvmlDeviceGetFieldValues(nvmlDevice_t card, int count, nvmlFieldValue_t *fields) {
    MAY_FAIL(card, "GetFieldValues");
    for (; count--; fields++) {
        int known = fields->fieldId == 230 && sscanf(value(card, "recovery", ""), "%u", &fields->value.uiVal) == 1;
        fields->valueType = 1;
        fields->nvmlReturn = known ? 0 : NOT_SUPPORTED;
    }
    return 0;
}

nvmlReturn_t nvmlEventSetCreate(nvmlEventSet_t *set) {
    MAY_FAIL(driver, "EventSetCreate");
    *set = (nvmlEventSet_t)watched;
    return 0;
}

nvmlReturn_t nvmlEventSetFree(nvmlEventSet_t set) {
    memset(set, 0, sizeof watched);
    return 0;
}

nvmlReturn_t nvmlDeviceRegisterEvents(nvmlDevice_t card, unsigned long long types, nvmlEventSet_t set) {
    MAY_FAIL(card, "RegisterEvents");
    ((unsigned *)set)[position(card)] = types == 8;
    return 0;
}

nvmlReturn_t nvmlEventSetWait_v2(nvmlEventSet_t set, nvmlEventData_t *event, unsigned milliseconds) {
    for (unsigned i = 0; i < MAX_CARDS; i++) {
        unsigned xid = atoi(value(cards[i], "xid", "0"));
        if (!((unsigned *)set)[i] || xid == sent_xid[i] || !(sent_xid[i] = xid)) continue;
        *event = (nvmlEventData_t){.device = (nvmlDevice_t)cards[i], .eventType = 8, .eventData = xid};
        return 0;
    }
    usleep(1000 * milliseconds);
    return TIMEOUT;
}

nvmlReturn_t nvmlDeviceGetMaxMigDeviceCount(nvmlDevice_t card, unsigned *count) {
    MAY_FAIL(card, "GetMaxMigDeviceCount");
    *count = 7;
    return 0;
}

nvmlReturn_t nvmlDeviceGetMigDeviceHandleByIndex(nvmlDevice_t card, unsigned index, nvmlDevice_t *slice) {
    MAY_FAIL(card, "GetMigDeviceHandleByIndex");
    for (unsigned i = 0; i < slice_count; i++) {
        if (!same(slices[i], "on", card, "pci") || index--) continue;
        *slice = (nvmlDevice_t)slices[i];
        return 0;
    }
    return NOT_FOUND;
}

nvmlReturn_t nvmlDeviceGetGpuInstanceId(nvmlDevice_t slice, unsigned *id) {
    MAY_FAIL(slice, "GetGpuInstanceId");
    *id = atoi(value(slice, "id", "0"));
    return 0;
}

nvmlReturn_t nvmlDeviceGetComputeInstanceId(nvmlDevice_t slice, unsigned *id) {
    MAY_FAIL(slice, "GetComputeInstanceId");
    *id = 0;
    return 0;
}
