package io.teraleaf.execution.query;

import io.teraleaf.execution.compiler.ExpressionEngine;
import io.teraleaf.execution.spill.SpillFolder;

/** What all of a node's queries share. */
public record NodeResources(ExpressionEngine engine, Cores cores, SpillFolder spillFolder) {}
