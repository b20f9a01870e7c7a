/*
 * When cores are short, the kernel scatters ranks as they sleep and wake. It never mends that while
 * they only yield, though neighbours that share a core then pay a context switch for every message.
 * So a rank goes back to its home CPU when it finds turns passing briskly both here and there.
 * Where something computes they do not, and the kernel's own balance stands.
 */
#pragma once

/* After this rank has yielded, and after it has slept. */
void homing_count_turn(void);
void homing_start_over(void);
