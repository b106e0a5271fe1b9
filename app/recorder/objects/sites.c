#include "recorder/objects/sites.h"

#include "recorder/base/random.h"
#include "recorder/base/recorder.h"
#include "recorder/objects/shapes.h"

#include <string.h>
#include <sys/mman.h>

enum {
  N_SITES = 1 << 16,
  /* Instructions that lie this close have their gates in one cache line. */
  NEIGHBOURHOOD = 512,
  N_WAYS = 16,
  N_GROUPS = N_SITES / N_WAYS,

  /* Any site: the first objects are all chosen, and the stride then grows with their number. That
   * many, while there is time to spare. */
  FIRST_OBJECTS = 256,
  MAX_STRIDE = 2048,
  MAX_FAVOUR = 16,
  BYTES_PER_SAMPLE = 128 << 10,

  /* A site whose objects stay: the stride grows with the number that are alive, which leaves an
   * error of 1 / sqrt(2 * KEPT_OBJECTS). A sample is spent on KEPT_BYTES that stay, or on more. */
  KEPT_OBJECTS = 2048,
  KEPT_BYTES = 32,
  KEPT_AGE = 2, /* one GC also spares whatever a request has in hand */
  SMALLEST_OBJECT = 40,

  LONGEST_SAMPLE_NS = 60000, /* one that took longer lost the processor */
  LATER_WORK_NS = 400,       /* to measure an object and to see it die */
  PAY_PERIOD_NS = 5000000,
  IDLE_DIVISOR = 16, /* time without a processor earns this much less */
};

/* A site's history halves in each, so it is noticed if its objects begin to stay. */
#define ERA_NS UINT64_C(8000000000)

/* All that most objects need of their sites, in one cache line. The last way holds no site. */
typedef struct {
  uint16_t tags[N_WAYS]; /* odd; 0 for a free place */
  union {
    uint16_t strides[N_WAYS];
    struct {
      uint16_t of_sites[N_WAYS - 1];
      uint16_t successor; /* the group that was needed after this one */
    };
  };
} Gates;

/* Counts are of all objects, as estimated from the samples. */
typedef struct {
  uint32_t last_sample; /* its serial number */
  float made;
  float alive; /* now; the only figure that does not fade */
  float dead, kept;
  float kept_squares; /* the sum of each one's bytes, squared */
  float bytes;        /* of a recent object */
} Site;

/* Time for samples. As it runs out, `thrift` rises from 1 and makes strides longer. */
typedef struct {
  float share;      /* of the program's time, which it earns */
  float savings_ns; /* the most that can be saved up */
  float debt_ns;    /* that takes thrift to 256 */
  float spent_ns, thrift;
} Purse;

static Gates *gates, *recent_gates;
static Site *sites; /* N_WAYS for each group of gates */
static uint32_t n_samples;
static TmRandom chance;
static Purse meeting, exploring, keeping; /* for a site's first object, and the two strides */
static float crowding;                    /* lengthens every stride as the table of objects fills */
static uint16_t era;
static uint64_t era_began, paid_at, paid_cpu;

bool tm_sites_init(void)
{
  gates = tm_reserve(tm_sites_bytes());
  sites = gates ? (Site *)(void *)(gates + N_GROUPS) : NULL;
  return gates != NULL;
}

void tm_sites_stop(void)
{
  if (gates)
    munmap(gates, tm_sites_bytes());
  gates = NULL;
}

size_t tm_sites_bytes(void)
{
  return N_GROUPS * sizeof *gates + N_SITES * sizeof *sites;
}

/* Touching every page now keeps the table from passing for growth. */
void tm_sites_begin(void)
{
  memset(gates, 0, tm_sites_bytes());
  recent_gates = gates;
  chance = tm_random_new();
  meeting = (Purse){.share = 0.002F, .savings_ns = 1.5e9F, .debt_ns = 1.5e9F, .thrift = 1};
  exploring = (Purse){.share = 0.006F, .savings_ns = 15e6F, .debt_ns = 10e6F, .thrift = 1};
  keeping = (Purse){.share = 0.015F, .savings_ns = 200e6F, .debt_ns = 20e6F, .thrift = 1};
  crowding = 1;
  era_began = paid_at = tm_now();
  paid_cpu = tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
}

static float least(float a, float b)
{
  return a < b ? a : b;
}

static float most(float a, float b)
{
  return a > b ? a : b;
}

/* Exact at whole powers, and straight between them. */
static float two_to_the(float power)
{
  unsigned whole = (unsigned)least(most(power, 0), 20);
  return (float)(1U << whole) * (1 + least(most(power - (float)whole, 0), 1));
}

static float exploring_stride(const Site *site)
{
  /* Should its objects begin to stay, large ones would matter sooner. */
  float favour = least(most(site->bytes / SMALLEST_OBJECT, 1), MAX_FAVOUR);
  float by_count = least(site->made * exploring.thrift / (FIRST_OBJECTS * favour), MAX_STRIDE);
  return site->bytes > 0 ? least(by_count, BYTES_PER_SAMPLE / site->bytes) : by_count;
}

/* The error of all kept bytes is least if chances are in proportion to the root mean square of what
 * each object leaves behind. Until one has died, all are taken to stay. */
static float keeping_stride(const Site *site)
{
  float left_behind = site->dead > 0
                          ? __builtin_sqrtf(site->kept_squares / (site->kept + site->dead))
                          : most(site->bytes, SMALLEST_OBJECT);
  float by_bytes = KEPT_BYTES * keeping.thrift / most(left_behind, 1e-6F);
  return most(by_bytes, site->alive / KEPT_OBJECTS);
}

static uint16_t whole_stride(float stride)
{
  return (uint16_t)least(most(stride * crowding, 1), UINT16_MAX);
}

static void set_stride(const Site *site)
{
  size_t place = (size_t)(site - sites);
  gates[place / N_WAYS].strides[place % N_WAYS] =
      whole_stride(least(exploring_stride(site), keeping_stride(site)));
}

/* NULL if it has lost its place. */
static Site *find(const TmSiteShare *share)
{
  uint16_t tag = gates[share->place / N_WAYS].tags[share->place % N_WAYS];
  return tag == share->tag ? &sites[share->place] : NULL;
}

/* In place of the one that has gone longest without a sample. Its first object is chosen, unless
 * new sites come without end. */
__attribute__((noinline)) static uint16_t add(Gates *group, uint16_t tag)
{
  Site *first = &sites[(group - gates) * N_WAYS], *site = first;
  for (int i = 1; i < N_WAYS - 1; i++)
    site = first[i].last_sample < site->last_sample ? &first[i] : site;
  *site = (Site){.last_sample = ++n_samples};
  group->tags[site - first] = tag;
  return group->strides[site - first] = whole_stride(meeting.thrift);
}

/* Waiting for memory would be most of an object's cost. A program mostly repeats itself, so this
 * starts to fetch the group that came next the last time. */
static Gates *gates_near(uintptr_t instruction)
{
  uint16_t number = tm_hash_words(instruction / NEIGHBOURHOOD, 0) >> 20 & (N_GROUPS - 1);
  Gates *group = &gates[number];
  if (group != recent_gates)
    recent_gates->successor = number;
  recent_gates = group;
  __builtin_prefetch(&gates[group->successor]);
  return group;
}

/* Compares all the ways at once, with no branch to mispredict. */
static uint16_t stride_of(Gates *group, uint16_t tag)
{
  uint16_t stride = 0;
  for (int i = 0; i < N_WAYS; i++)
    stride |= group->strides[i] & (uint16_t) - (group->tags[i] == tag);
  return stride ? stride : add(group, tag);
}

static uint16_t place_of(const Gates *group, uint16_t tag)
{
  int way = 0;
  while (group->tags[way] != tag)
    way++;
  return (uint16_t)((group - gates) * N_WAYS + way);
}

/* A C method's objects belong to the instruction that called it. */
static const void *running_instruction(const TmEvent *event)
{
  TmLevel bottom = tm_context_bottom(event->context);
  for (TmLevel level = (TmLevel)event->frame; level && level < bottom; level += tm_vm.frame_size) {
    const TmVmFrame *frame = (const TmVmFrame *)level;
    if (frame->iseq && frame->pc)
      return frame->pc;
  }
  return NULL;
}

bool tm_sites_choose(const TmEvent *event, TmSiteShare *share)
{
  /* Nearly every instruction makes a cache or two, so each kind of those has one site in all. */
  uintptr_t kind = tm_object_internal_kind(event->data);
  uintptr_t instruction = kind ? kind : (uintptr_t)running_instruction(event);
  Gates *group = gates_near(instruction);
  uint16_t tag = (uint16_t)tm_hash_words(instruction, tm_object_type(event->data)) | 1;
  uint16_t stride = stride_of(group, tag);
  if ((tm_random_next(&chance) >> 32) * stride >> 32)
    return false;
  *share = (TmSiteShare){place_of(group, tag), tag, stride, era};
  /* Or else a new site would pass for one that keeps nothing between its first two GCs. */
  share->age = sites[share->place].dead == 0;
  return true;
}

static void begin_era(uint64_t now)
{
  era++;
  era_began = now;
  for (Site *site = sites; site < sites + N_SITES; site++) {
    if (site->made == 0)
      continue;
    site->made /= 2;
    site->dead /= 2;
    site->kept /= 2;
    site->kept_squares /= 2;
    set_stride(site);
  }
}

static void spend(Purse *purse, float nanoseconds)
{
  purse->spent_ns = most(purse->spent_ns + nanoseconds, 0);
  purse->thrift = two_to_the(8 * (purse->spent_ns - purse->savings_ns) / purse->debt_ns);
}

static void pay(uint64_t now)
{
  uint64_t cpu = tm_clock_ns(CLOCK_PROCESS_CPUTIME_ID);
  float earned = (float)(cpu - paid_cpu) + (float)(now - paid_at) / IDLE_DIVISOR;
  spend(&meeting, -earned * meeting.share);
  spend(&exploring, -earned * exploring.share);
  spend(&keeping, -earned * keeping.share);
  paid_at = now;
  paid_cpu = cpu;
  if (now - era_began > ERA_NS)
    begin_era(now);
}

static Purse *purse_of(const Site *site)
{
  if (site->made == 0)
    return &meeting;
  return most(keeping_stride(site), 1) < exploring_stride(site) ? &keeping : &exploring;
}

void tm_sites_note_sample(const TmSiteShare *share, uint64_t began, float fullness)
{
  Site *site = find(share);
  uint64_t now = tm_now();
  spend(purse_of(site), least((float)(now - began), LONGEST_SAMPLE_NS) + LATER_WORK_NS);
  if (now - paid_at > PAY_PERIOD_NS)
    pay(now);
  crowding = two_to_the(12 * fullness - 3);
  site->last_sample = ++n_samples;
  site->made += (float)share->weight;
  site->alive += (float)share->weight;
  set_stride(site);
}

/* `sign` is 1 to add the share to what the site keeps, and -1 to take it back. */
static void count_as_kept(Site *site, const TmSiteShare *share, float sign)
{
  float objects = sign * (float)share->weight / two_to_the((uint16_t)(era - share->era));
  float bytes = most(share->bytes, SMALLEST_OBJECT);
  site->kept = most(site->kept + objects, 0);
  site->kept_squares = most(site->kept_squares + objects * bytes * bytes, 0);
}

void tm_sites_note_size(TmSiteShare *share, float bytes)
{
  Site *site = find(share);
  TmSiteShare before = *share;
  share->bytes = bytes;
  if (!site)
    return;
  if (share->age == KEPT_AGE) {
    count_as_kept(site, &before, -1);
    count_as_kept(site, share, 1);
  }
  /* It rises at once and falls slowly, for sites that make a large object now and then. */
  site->bytes = most(bytes, site->bytes * 0.9F);
  set_stride(site);
}

void tm_sites_note_survival(TmSiteShare *share)
{
  Site *site = share->age < KEPT_AGE && ++share->age == KEPT_AGE ? find(share) : NULL;
  if (!site)
    return;
  count_as_kept(site, share, 1);
  set_stride(site);
}

void tm_sites_note_death(const TmSiteShare *share)
{
  Site *site = find(share);
  if (!site)
    return;
  if (share->age == KEPT_AGE)
    count_as_kept(site, share, -1);
  site->alive = most(site->alive - (float)share->weight, 0);
  site->dead += (float)share->weight;
  set_stride(site);
}
