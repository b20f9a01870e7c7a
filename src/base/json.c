#include "base/json.h"

/* Of the character that begins with a byte above 127; 0 if it is not valid. */
static int utf8_length(const unsigned char *bytes)
{
    static const unsigned least[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    int length = __builtin_clz(~((unsigned)bytes[0] << 24));
    if (length < 2 || length > 4)
        return 0;
    unsigned code = bytes[0] & 0x7fU >> length;
    for (int i = 1; i < length; i++) {
        if ((bytes[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (bytes[i] & 0x3fU);
    }
    return code >= least[length] && code <= 0x10ffff && code >> 11 != 0xd800 >> 11 ? length : 0;
}

void json_write_string(FILE *stream, const char *text)
{
    fputc('"', stream);
    for (const unsigned char *next = (const unsigned char *)text; *next;) {
        int length = *next < 0x80 ? 1 : utf8_length(next);
        if (length == 0)
            fputs("\\ufffd", stream);
        else if (*next == '"' || *next == '\\')
            fprintf(stream, "\\%c", *next);
        else if (*next < ' ' || *next == '<') /* so that it cannot end a page's script element */
            fprintf(stream, "\\u%04x", *next);
        else
            fwrite(next, 1, length, stream);
        next += length ? length : 1;
    }
    fputc('"', stream);
}
