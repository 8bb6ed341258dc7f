package org.jpy;

import java.lang.management.ManagementFactory;
import java.util.LinkedHashMap;
import java.util.Map;
import javax.management.Attribute;
import javax.management.AttributeList;
import javax.management.AttributeNotFoundException;
import javax.management.DynamicMBean;
import javax.management.JMException;
import javax.management.MBeanAttributeInfo;
import javax.management.MBeanException;
import javax.management.MBeanInfo;
import javax.management.MBeanOperationInfo;
import javax.management.ObjectName;
import javax.management.ReflectionException;
import org.gojpy.Bridge;

/**
 * The bean org.gojpy:type=Bridge. Its attributes are the strategy and the counters, and its
 * operations give the leak report and the stacks.
 */
final class StatsBean implements DynamicMBean {
  private static final MBeanOperationInfo[] OPERATIONS = {
    operation("leakReport", "The leak report. It pauses the process while it walks the heaps"),
    operation("leakReportJson", "The leak report as JSON"),
    operation("stacks", "The stacks of Java, Python and Go, and who holds the GIL"),
  };

  private StatsBean() {}

  static boolean register() {
    try {
      ManagementFactory.getPlatformMBeanServer()
          .registerMBean(new StatsBean(), new ObjectName("org.gojpy:type=Bridge"));
    } catch (JMException e) {
      System.err.println("gojpy: cannot register the JMX bean: " + e);
    }
    return true;
  }

  /** Serves gojpy inspect, which needs neither an MBean server nor a port. */
  static String answer(String question) throws JMException {
    if (!question.equals("attributes")) {
      return (String) new StatsBean().invoke(question, null, null);
    }
    StringBuilder lines = new StringBuilder();
    values().forEach((name, value) -> lines.append(name).append(' ').append(value).append('\n'));
    return lines.toString();
  }

  private static Map<String, Object> values() {
    Map<String, Object> values = new LinkedHashMap<>();
    values.put("strategy", Bridge.strategy());
    values.putAll(Bridge.stats());
    return values;
  }

  @Override
  public Object getAttribute(String name) throws AttributeNotFoundException {
    Object value = values().get(name);
    if (value == null) {
      throw new AttributeNotFoundException(name);
    }
    return value;
  }

  @Override
  public AttributeList getAttributes(String[] names) {
    Map<String, Object> values = values();
    AttributeList found = new AttributeList();
    for (String name : names) {
      if (values.containsKey(name)) {
        found.add(new Attribute(name, values.get(name)));
      }
    }
    return found;
  }

  @Override
  public void setAttribute(Attribute attribute) throws AttributeNotFoundException {
    throw new AttributeNotFoundException(attribute.getName() + " cannot be written");
  }

  @Override
  public AttributeList setAttributes(AttributeList attributes) {
    return new AttributeList();
  }

  @Override
  public Object invoke(String name, Object[] args, String[] signature)
      throws MBeanException, ReflectionException {
    String call = args == null || args.length == 0 ? name : name + " with arguments";
    try {
      return switch (call) {
        case "leakReport" -> Bridge.leakReport();
        case "leakReportJson" -> Bridge.leakReportJson();
        case "stacks" -> Stacks.all();
        default -> throw new NoSuchMethodException(call);
      };
    } catch (NoSuchMethodException e) {
      throw new ReflectionException(e, "no such operation: " + call);
    } catch (JMException e) {
      throw new MBeanException(e, e.toString());
    }
  }

  @Override
  public MBeanInfo getMBeanInfo() {
    MBeanAttributeInfo[] attributes =
        values().entrySet().stream()
            .map(e -> describe(e.getKey(), e.getValue()))
            .toArray(MBeanAttributeInfo[]::new);
    return new MBeanInfo(
        getClass().getName(), "The bridge to Python", attributes, null, OPERATIONS, null);
  }

  private static MBeanOperationInfo operation(String name, String description) {
    return new MBeanOperationInfo(
        name, description, null, String.class.getName(), MBeanOperationInfo.ACTION_INFO);
  }

  private static MBeanAttributeInfo describe(String name, Object value) {
    return new MBeanAttributeInfo(name, value.getClass().getName(), name, true, false, false);
  }
}
