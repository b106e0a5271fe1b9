/* Precompiled, as app/pch is. */
#include <adwaita.h>
#include <math.h>
