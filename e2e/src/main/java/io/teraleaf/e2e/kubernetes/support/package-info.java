/** What both the throwaway Kubernetes and the clients of any Kubernetes need. */
@NullMarked
package io.teraleaf.e2e.kubernetes.support;

import org.jspecify.annotations.NullMarked;
