/** The benchmark of the operator, on a throwaway Kubernetes. */
@NullMarked
package io.teraleaf.e2e.bench.operator;

import org.jspecify.annotations.NullMarked;
