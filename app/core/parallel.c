#include "core/parallel.h"

#define MAX_THREADS 4
#define ITEMS_PER_THREAD 50000

typedef struct {
  TmTask *task;
  gpointer data;
  guint count;
  gint next; /* atomic */
} Tasks;

static gpointer take_tasks(gpointer data)
{
  Tasks *tasks = data;
  for (guint index; (index = (guint)g_atomic_int_add(&tasks->next, 1)) < tasks->count;)
    tasks->task(index, tasks->data);
  return NULL;
}

void tm_run_tasks(TmTask *task, guint count, gsize items, gpointer data)
{
  Tasks tasks = {task, data, count};
  gsize n_threads = MIN(MIN(count, items / ITEMS_PER_THREAD), MAX_THREADS);
  n_threads = MIN(n_threads, g_get_num_processors());
  GThread *helpers[MAX_THREADS] = {0};
  for (gsize i = 1; i < n_threads; i++)
    helpers[i] = g_thread_try_new("tidemark-task", take_tasks, &tasks, NULL);
  take_tasks(&tasks);
  for (gsize i = 1; i < n_threads; i++)
    if (helpers[i])
      g_thread_join(helpers[i]);
}
