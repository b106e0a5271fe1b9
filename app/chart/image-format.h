/* The kinds of image file. This needs no cairo. */
#pragma once

typedef enum {
  TM_IMAGE_PNG,
  TM_IMAGE_SVG,
  TM_IMAGE_PDF,
} TmImageFormat;

/* Also the file name endings; indexed by TmImageFormat and NULL-ended. */
extern const char *const TM_IMAGE_FORMAT_IDS[];

#define TM_IMAGE_MAX_SIDE 8192

/* The format that a file name's ending asks for, in any letter case, or -1. */
int tm_image_format_for_path(const char *path);
