/* Precompiled, since parsing these is most of the time that a file takes to compile. */
#include <gio/gio.h>
#include <math.h>
