/** One class for each question that the benchmark answers. Each drives a rig and fills a report. */
@NullMarked
package io.evenkeel.benchmarks.section;

import org.jspecify.annotations.NullMarked;
