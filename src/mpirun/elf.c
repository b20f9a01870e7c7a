#include "mpirun/elf.h"

#include <elf.h>
#include <fcntl.h>
#include <limits.h>
#include <string.h>
#include <unistd.h>

struct elf {
    int fd;
    Elf64_Ehdr header;
};

static bool read_at(const struct elf *elf, uint64_t offset, void *item, size_t size)
{
    return pread(elf->fd, item, size, (off_t)offset) == (ssize_t)size;
}

/* The first segment of the type that holds the address; any address will do if it is NULL. */
static bool find_segment(const struct elf *elf, uint32_t type, const uint64_t *address,
                         Elf64_Phdr *segment)
{
    for (unsigned i = 0; i < elf->header.e_phnum; i++) {
        if (!read_at(elf, elf->header.e_phoff + i * sizeof *segment, segment, sizeof *segment))
            return false;
        if (segment->p_type == type &&
            (!address || *address - segment->p_vaddr < segment->p_filesz))
            return true;
    }
    return false;
}

/* Advances the offset past the next dynamic entry with the tag. */
static bool next_entry(const struct elf *elf, uint64_t *offset, int64_t tag, uint64_t *value)
{
    Elf64_Dyn entry;
    while (read_at(elf, *offset, &entry, sizeof entry) && entry.d_tag != DT_NULL) {
        *offset += sizeof entry;
        *value = entry.d_un.d_val;
        if (entry.d_tag == tag)
            return true;
    }
    return false;
}

static void read_linkage(const struct elf *elf, struct linkage *linkage)
{
    Elf64_Phdr dynamic, loaded;
    if (!find_segment(elf, PT_DYNAMIC, NULL, &dynamic))
        return;
    uint64_t offset = dynamic.p_offset, names, name;
    if (!next_entry(elf, &offset, DT_STRTAB, &names) ||
        !find_segment(elf, PT_LOAD, &names, &loaded))
        return;
    names += loaded.p_offset - loaded.p_vaddr;
    for (offset = dynamic.p_offset; next_entry(elf, &offset, DT_NEEDED, &name);) {
        char library[NAME_MAX + 1] = "";
        if (pread(elf->fd, library, NAME_MAX, (off_t)(names + name)) > 0)
            strings_add(&linkage->libraries, library);
    }
    offset = dynamic.p_offset;
    linkage->has_rpath = next_entry(elf, &offset, DT_RPATH, &name);
}

static bool read_section(const struct elf *elf, unsigned index, Elf64_Shdr *section)
{
    return index < elf->header.e_shnum &&
           read_at(elf, elf->header.e_shoff + index * sizeof *section, section, sizeof *section);
}

static bool has_gpu_code(const struct elf *elf)
{
    static const char wanted[] = ".nv_fatbin";
    char name[sizeof wanted];
    Elf64_Shdr names, section;
    if (!read_section(elf, elf->header.e_shstrndx, &names))
        return false;
    for (unsigned i = 0; read_section(elf, i, &section); i++)
        if (read_at(elf, names.sh_offset + section.sh_name, name, sizeof name) &&
            memcmp(name, wanted, sizeof name) == 0)
            return true;
    return false;
}

struct linkage elf_read_linkage(int directory, const char *path)
{
    struct linkage linkage = {0};
    struct elf elf = {.fd = openat(directory, path, O_RDONLY | O_NONBLOCK | O_CLOEXEC)};
    if (elf.fd < 0)
        return linkage;
    if (read_at(&elf, 0, &elf.header, sizeof elf.header) &&
        memcmp(elf.header.e_ident, ELFMAG, SELFMAG) == 0 &&
        elf.header.e_ident[EI_CLASS] == ELFCLASS64) {
        read_linkage(&elf, &linkage);
        linkage.uses_cuda = has_gpu_code(&elf);
    }
    for (size_t i = 0; i < linkage.libraries.count; i++)
        linkage.uses_cuda |= starts_with(linkage.libraries.items[i], "libcuda");
    close(elf.fd);
    return linkage;
}
