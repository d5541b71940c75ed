#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// FlatNode is one node of a tree laid out in source order. It mirrors record in node.go.
typedef struct {
  uint32_t start, end;
  uint32_t parent;
  uint32_t after; // the index that follows the node's last descendant
  uint16_t symbol;
  uint8_t field;
  uint8_t flags;
} FlatNode;

enum { FLAT_NAMED = 1, FLAT_EXTRA = 2, FLAT_GAP = 4 };

// FlatTree is a parsed file. Its nodes are from malloc, or NULL if the time ran out.
typedef struct {
  FlatNode *nodes;
  uint32_t count, depth;
} FlatTree;

void flat_use_arena(void);
FlatTree flat_parse(const void *language, const char *source, uint32_t length, const uint32_t *spans,
                    uint32_t span_count, uint32_t seconds, void *scratch, size_t scratch_size);

void arena_use(void *buffer, size_t size);
bool arena_spilled(void);
