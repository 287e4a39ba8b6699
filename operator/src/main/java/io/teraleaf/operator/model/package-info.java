/** Turns a cluster's spec into Kubernetes objects, without a client. */
@NullMarked
package io.teraleaf.operator.model;

import org.jspecify.annotations.NullMarked;
