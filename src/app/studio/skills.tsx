import { BookOpen, FileX } from "lucide-preact";
import type { VNode } from "preact";
import type { SkillEntry } from "../../studio/shapes.js";
import { Message } from "../components/states.js";
import { useBatches } from "../components/use-batches.js";
import { plural } from "../components/wording.js";
import { Card } from "./card.js";
import { hrefOf } from "./route.js";

/** One that is not served opens as source, where its problems stand at their lines. */
function SkillCard({ skill: { name, path, about, fileCount } }: { skill: SkillEntry }): VNode {
  return (
    <Card
      href={hrefOf(fileCount ? "page" : "source", { path })}
      icon={fileCount ? <BookOpen /> : <FileX />}
      title={name}
      about={<Message text={about} />}
    >
      <p class="badges">
        <span class="path">{path}</span>
        {fileCount ? (
          <span class="badge">{plural(fileCount, "file")}</span>
        ) : (
          <span class="badge error">not served</span>
        )}
      </p>
    </Card>
  );
}

export function Skills({ skills }: { skills: readonly SkillEntry[] }): VNode | null {
  const [shown, more] = useBatches(skills, 50, "skills");
  if (skills.length === 0) return null;
  return (
    <section class="stack" aria-label="Skills">
      <h2 class="caption">Skills</h2>
      <div class="cards">
        {shown.map((skill) => (
          <SkillCard key={skill.path} skill={skill} />
        ))}
      </div>
      {more}
    </section>
  );
}
