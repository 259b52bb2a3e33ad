package dev.switchcheck.protocol;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.nio.LongBuffer;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** Reads the harness's side of the protocol, which is mostly private and should stay so. */
final class JavaSide {
  private JavaSide() {}

  static Class<?> type(String name) throws ReflectiveOperationException {
    return Class.forName("dev.switchcheck." + name);
  }

  static Object field(Class<?> type, String name) throws ReflectiveOperationException {
    Field field = type.getDeclaredField(name);
    field.setAccessible(true);
    return field.get(null);
  }

  static long number(Class<?> type, String name) throws ReflectiveOperationException {
    return ((Number) field(type, name)).longValue();
  }

  static List<String> names(Class<?> enumType) {
    return Stream.of(enumType.getEnumConstants()).map(each -> ((Enum<?>) each).name()).toList();
  }

  /** Calls a method of {@code target}, or a static one if that is a class. */
  static Object call(Object target, String name, Object... arguments)
      throws ReflectiveOperationException {
    Class<?> type = target instanceof Class<?> itself ? itself : target.getClass();
    Method method =
        Stream.of(type.getDeclaredMethods())
            .filter(each -> each.getName().equals(name))
            .filter(each -> each.getParameterCount() == arguments.length)
            .findFirst()
            .orElseThrow(() -> new NoSuchMethodException(type + "." + name));
    method.setAccessible(true);
    return method.invoke(target, arguments);
  }

  static List<Long> words(Object array) {
    return LongStream.of((long[]) array).boxed().toList();
  }

  /** A record in which each word holds its own index, so that a decoder shows what it reads. */
  static TraceRecord indexRecord(int kind) {
    int size = 64;
    LongStream header = LongStream.of(kind | size << 16);
    long[] trace = LongStream.concat(header, LongStream.range(0, size)).toArray();
    return TraceRecord.split(LongBuffer.wrap(trace)).get(0);
  }
}
