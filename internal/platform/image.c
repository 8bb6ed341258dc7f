// Where a loaded library lies in memory.
#define _GNU_SOURCE
#include <link.h>

#include "platform.h"

static int find_image(struct dl_phdr_info *library, size_t size, void *found) {
  (void)size;
  platform_image *sought = found, image = {.locals_id = library->dlpi_tls_modid};
  for (int i = 0; i < library->dlpi_phnum; i++) {
    const ElfW(Phdr) *segment = &library->dlpi_phdr[i];
    uintptr_t start = library->dlpi_addr + segment->p_vaddr, end = start + segment->p_memsz, at = sought->code.start;
    if (segment->p_type == PT_LOAD && start <= at && at < end) image.code = (platform_span){start, end};
    if (segment->p_type == PT_TLS) image.locals_size = segment->p_memsz;
  }
  if (image.code.end) *sought = image;
  return image.code.end != 0;
}

// platform_image_around describes a function's library.
platform_image platform_image_around(void *function) {
  platform_image image = {.code = {(uintptr_t)function, (uintptr_t)function}};
  dl_iterate_phdr(find_image, &image);
  return image;
}

extern void *__tls_get_addr(const size_t id_and_offset[2]);

// platform_thread_locals returns the calling thread's copy of a library's thread-local variables.
platform_span platform_thread_locals(const platform_image *image) {
  uintptr_t start = image->locals_size ? (uintptr_t)__tls_get_addr((size_t[]){image->locals_id, 0}) : 0;
  return (platform_span){start, start + image->locals_size};
}
