/* The ways that data reaches a window besides the command line. */
#pragma once

#include "ui/shell/window.h"

void tm_inputs_choose_files(TmWindow *window);
void tm_inputs_choose_separate_files(TmWindow *window);
void tm_inputs_paste(TmWindow *window);
void tm_inputs_open_example(TmWindow *window);

/* Accepts files and text dropped on the window. */
void tm_inputs_accept_drops(TmWindow *window);
