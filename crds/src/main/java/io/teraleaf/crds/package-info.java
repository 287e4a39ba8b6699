/**
 * The Kubernetes API. The types hold data only. Defaults and validation are in their annotations,
 * from which the CRDs are generated, so a component is null only if it has no default.
 */
@NullMarked
package io.teraleaf.crds;

import org.jspecify.annotations.NullMarked;
