#pragma once

void exit_with_help(void) __attribute__((noreturn));
void exit_with_version(void) __attribute__((noreturn));
