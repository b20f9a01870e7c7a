#pragma once

#include "diagnose/stall.h"

/* Ends the job, given the stall of every rank, in rank order. */
[[noreturn]] void deadlock_report(const struct stall *stalls);
