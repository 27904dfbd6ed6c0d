#pragma once

#define BOTTLES_PER_CRATE 12

extern int in_stock;

void deliver(int crates);
// Returns how many could be sold.
int sell(int bottles);
