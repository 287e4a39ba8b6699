/** A throwaway Kubernetes of one node, made of plain processes, with no container engine. */
@NullMarked
package io.teraleaf.e2e.kubernetes.local;

import org.jspecify.annotations.NullMarked;
