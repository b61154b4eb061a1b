/* SPDX-License-Identifier: GPL-2.0 */
#ifndef __PERF_RESOLVE_LINES_H
#define __PERF_RESOLVE_LINES_H

#include <elfutils/libdw.h>
#include <linux/types.h>
#include <stdbool.h>

struct dso;
struct dwarf_file;
struct lines;
struct ranges;

/*
 * Source lines and inlined calls by vaddr. The index has one level for units,
 * one for each unit's functions, and one for the calls inlined into each
 * function or call. A level is built when an address first reaches it.
 */

/* Deeper nesting of inlined calls is refused. Heavy C++ and Rust reach about 60. */
#define LINES__MAX_DEPTH 1024

/**
 * struct source_frame - A function, and the place in it.
 * @name: Its linkage name, else its plain name, else NULL.
 * @file: NULL if unknown.
 *
 * The strings live as long as the index.
 */
struct source_frame {
	const char *name;
	const char *file;
	unsigned int line;
};

/**
 * dso__lines - The index of @dso's DWARF. The caller holds the dso's lock from here on.
 *
 * Return: NULL if it has none that libdw can open.
 */
struct lines *dso__lines(struct dso *dso);

/* A second index, whose file also has the places of variables. whole.h is its user. */
struct lines *dso__whole_lines(struct dso *dso);

/* Free the index in @slot, a field of struct dso_resolved. */
void lines__zdelete(struct lines **slot);

/* Whether the index is cheaper to make again than to keep. A JIT has thousands of such. */
bool lines__are_tiny(const struct lines *lines);

const struct dwarf_file *lines__file(const struct lines *lines);

/* For whole.c to fill: from the DIE of a function to the units that inline it. */
struct ranges *lines__inliners(struct lines *lines);

/* The DIE of the @idx-th unit, or of the one at @vaddr. For a skeleton, its other half. */
bool lines__unit(struct lines *lines, size_t idx, Dwarf_Die *die);
bool lines__unit_at(struct lines *lines, u64 vaddr, Dwarf_Die *die);

/**
 * lines__find - The innermost source line of @vaddr.
 *
 * Return: 1, 0 if there is no line here, or -EINVAL if the DWARF cannot be decoded.
 */
int lines__find(struct lines *lines, u64 vaddr, const char **file, unsigned int *line);

/**
 * lines__frames - The function at @vaddr, then each call inlined there, outermost first.
 * @with_lines: Fill in files and lines too. That reads the unit's whole line table.
 * @frames: Room for LINES__MAX_DEPTH.
 *
 * Return: how many, which is 0 if no function is known here, or -EINVAL as above.
 */
int lines__frames(struct lines *lines, u64 vaddr, bool with_lines, struct source_frame *frames);

#endif /* __PERF_RESOLVE_LINES_H */
