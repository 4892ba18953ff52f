import type { ComponentChildren, VNode } from "preact";

interface CardProps {
  href: string;
  icon: VNode;
  title: string;
  about: ComponentChildren;
  /** Its badges. */
  children: ComponentChildren;
}

/** A tool or a skill in an overview. */
export function Card({ href, icon, title, about, children }: CardProps): VNode {
  return (
    <a class="card frame" href={href}>
      <h2>
        <span class="tile">{icon}</span>
        {title}
      </h2>
      <p class="quiet">{about}</p>
      {children}
    </a>
  );
}
