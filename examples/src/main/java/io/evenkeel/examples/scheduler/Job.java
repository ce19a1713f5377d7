package io.evenkeel.examples.scheduler;

/** Something to be done once. */
public record Job(long id, String name) {}
