package dev.berth.placement.request;

/** One requirement and where it came from. A conflict is made of whole clauses. */
public record Clause(Requirement requirement, Origin origin) {}
