package io.teraleaf.cluster.simulation.rewriting;

import io.teraleaf.cluster.simulation.runtime.Outcome;
import io.teraleaf.cluster.simulation.runtime.Scheduler;
import java.io.IOException;
import java.io.InputStream;
import java.lang.classfile.AccessFlags;
import java.lang.classfile.ClassFile;
import java.lang.classfile.ClassHierarchyResolver;
import java.lang.classfile.ClassModel;
import java.lang.classfile.ClassTransform;
import java.lang.classfile.CodeModel;
import java.lang.classfile.CodeTransform;
import java.lang.classfile.MethodModel;
import java.lang.classfile.MethodTransform;
import java.util.List;

/** Defines a rewritten twin of each of the project's classes, and shares all others. */
public final class RewritingLoader extends ClassLoader {
  private static final List<String> SHARED =
      List.of(Scheduler.class.getPackageName(), RewritingLoader.class.getPackageName());

  private final ClassFile files;

  public RewritingLoader() {
    super("simulation", RewritingLoader.class.getClassLoader());
    files =
        ClassFile.of(
            ClassFile.ClassHierarchyResolverOption.of(
                ClassHierarchyResolver.ofResourceParsing(getParent()).cached()));
  }

  /** Runs the twin of a class that has one public constructor, whose arguments are the JDK's. */
  public Outcome run(Class<? extends Runnable> program, long seed, Object... arguments) {
    return Scheduler.run(seed, () -> twinOf(program, arguments).run());
  }

  private Runnable twinOf(Class<? extends Runnable> program, Object... arguments) {
    try {
      return (Runnable) loadClass(program.getName()).getConstructors()[0].newInstance(arguments);
    } catch (ReflectiveOperationException e) {
      throw new IllegalStateException(e);
    }
  }

  @Override
  protected Class<?> loadClass(String name, boolean resolve) throws ClassNotFoundException {
    if (!name.startsWith("io.teraleaf.") || SHARED.stream().anyMatch(name::startsWith)) {
      return super.loadClass(name, resolve);
    }
    synchronized (getClassLoadingLock(name)) {
      Class<?> loaded = findLoadedClass(name);
      return loaded == null ? findClass(name) : loaded;
    }
  }

  @Override
  protected Class<?> findClass(String name) throws ClassNotFoundException {
    try (InputStream in = getParent().getResourceAsStream(name.replace('.', '/') + ".class")) {
      if (in == null) {
        throw new ClassNotFoundException(name);
      }
      byte[] bytes = rewrite(files.parse(in.readAllBytes()));
      return defineClass(name, bytes, 0, bytes.length);
    } catch (IOException e) {
      throw new ClassNotFoundException(name, e);
    }
  }

  private byte[] rewrite(ClassModel type) {
    ClassTransform methods =
        (out, element) -> {
          if (element instanceof MethodModel method) {
            out.transformMethod(method, rewriter(type, method));
          } else {
            out.with(element);
          }
        };
    return files.transformClass(type, methods);
  }

  private static MethodTransform rewriter(ClassModel type, MethodModel method) {
    CodeTransform body =
        PlantedFault.plantIn(
                type.thisClass().asInternalName() + "." + method.methodName().stringValue())
            .andThen(new LockRewriter(type, method))
            .andThen(new CallRewriter());
    return (out, element) -> {
      switch (element) {
        case AccessFlags flags -> out.withFlags(flags.flagsMask() & ~ClassFile.ACC_SYNCHRONIZED);
        case CodeModel code -> out.transformCode(code, body);
        default -> out.with(element);
      }
    };
  }
}
