/* Makes a rank's standard streams behave under a launcher as they do on a terminal. */
#pragma once

/* Only for signals that the program, or a sanitizer, does not handle itself. */
void stdio_flush_on_crash(void);
