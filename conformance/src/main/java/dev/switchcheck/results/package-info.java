/** The data of results.json and bench.json, and how stored files are read and merged. */
@NullMarked
package dev.switchcheck.results;

import org.jspecify.annotations.NullMarked;
