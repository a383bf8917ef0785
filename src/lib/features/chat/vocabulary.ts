/**
 * How each function is asked for, in English and German. The embedder compares a request with the
 * examples, in which `#1` and `#2` stand for the memories. The cues work without any model.
 */
import type { EdgeType } from '../../model/edges';
import type { FunctionName } from './functions';
import { opening, words } from './request';

const list = (text: string): string[] => text.split('|');

export const EXAMPLES: Record<FunctionName, string[]> = {
  answer: list(
    'reopen #1|restore #1|keep #1|#1 is important|#1 looks wrong|#1 is interesting|I like #1|more like #1|reason for #1|author of #1|#1 is still open|compare #1 and #2|unlink #1 and #2|thanks|I think|the problem is|stelle #1 wieder her|#1 ist wichtig|vergleiche #1 und #2|ich glaube',
  ),
  search: list(
    'search|find memories|list the notes|dig up anything|hunt|suche|finde Einträge|durchsuche alles',
  ),
  digest: list(
    'summary|give me an overview|brief me|sum up what we know|Zusammenfassung|Übersicht',
  ),
  create: list(
    'remember|write this down|keep in mind|store this fact|for the record|for future reference|merke dir|schreib auf|halte fest',
  ),
  get: list(
    'show #1|display #1|let me see #1|bring up #1|read #1 to me|details of #1|zeige #1|#1 anzeigen|lies #1 vor',
  ),
  history: list(
    'history #1|previous versions of #1|changes to #1|evolution of #1|#1 in the past|Historie von #1|alte Versionen von #1',
  ),
  update: list(
    'edit #1|rewrite #1|correct the text of #1|fix #1|modify #1|ändere #1|bearbeite #1|aktualisiere #1',
  ),
  tag: list(
    'tag #1|label #1|categorize #1|classify #1|put #1 in the category|verschlagworte #1|kennzeichne #1',
  ),
  untag: list('untag #1|remove the tag from #1|entferne den Tag von #1'),
  link: list(
    'link #1 and #2|relate #1 to #2|associate #1 with #2|attach #1 to #2|#1 belongs with #2|verlinke #1 und #2|#1 gehört zu #2',
  ),
  merge: list(
    'merge #1 and #2|unite #1 and #2|make #1 and #2 one|#1 is a duplicate of #2|deduplicate #1 and #2|vereinige #1 und #2|#1 und #2 zusammenführen',
  ),
  close: list(
    'close #1|#1 is complete|#1 has been taken care of|we solved #1|#1 is shipped|#1 abschließen|#1 ist fertig',
  ),
  delete: list(
    'delete #1|throw #1 away|erase #1|destroy #1|eliminate #1|#1 is no longer needed|#1 has to go|#1 is garbage|nuke #1|lösche #1|#1 wegwerfen',
  ),
};

const TAG_NOUN = 'tags?|labels?|schlagw(?:ort|orte|örter)n?|stichw(?:ort|orte|örter)n?';
const REMOVAL =
  'delete|del|rm|kill|nuke|toss|ditch|dump|(?:can|must|has to) go|raus(?:werfen|schmeißen)?|mülleimer|müll|remove|erase|trash|bin|drop|discard|forget|scrap|wipe|rid|throw .*(?:away|out)|l(?:ö|oe)sch(?:e|en)?|entfern(?:e|en)?|vergiss|verwirf|verwerfen|papierkorb|weg(?:werfen)?|streiche?n?';

/** In order of precedence: "add the tag done" is no closing. */
export const CUES: [FunctionName, RegExp][] = [
  [
    'untag',
    words(
      `untag|(?:${REMOVAL}|take)\\s.*(?:${TAG_NOUN})|(?:${TAG_NOUN})\\s.*(?:entfernen|löschen)`,
    ),
  ],
  [
    'tag',
    words(
      `${TAG_NOUN}|tagge?n?|tagged|label+ed|getaggt|file #\\d+ under|categori[sz]e|verschlagworten?`,
    ),
  ],
  [
    'history',
    words(
      'history|versions|revisions|changed|evolved|changelog|(?:earlier|previous|older) \\p{L}+|used to|originally|(?:say|said|read|like) (?:before|earlier)|vorher|ursprünglich|verlauf|historie|änderungs\\p{L}+|versions\\p{L}+|versionen|fassungen|früher\\p{L}*|[gv]er?ändert',
    ),
  ],
  [
    'merge',
    words(
      'merge|merged|squash|unify|dedupe|combine|fold|join|consolidate|duplicates?|zusammen(?:führen|legen|fassen|fügen)?(?<!hängt.*)(?<!gehören.*)|vereinig?e?n?|verschm[ei]lze?n?|duplikate?',
    ),
  ],
  [
    'link',
    words(
      'link|linked|connect|connection|associate|verbindung|verknüpfung|relate[sd]?|references?|refers|implements|extends|supersede[sd]|replace[sd]|contradicts?|conflicts|verknüpfe?n?|verbinde?n?|verlinke?n?|verweist|ersetzt|widerspr\\p{L}+|erweitert|ergänzt|implementiert',
    ),
  ],
  [
    'update',
    words(
      'update|change|amend|revise|modify|overwrite|edit|rewrite|reword|correct|replace|set|should (?:read|say)|ändere?n?|aktualisiere?n?|korrigiere?n?|ersetzen?|bearbeiten?|setze|überschreibe?n?|lauten|heißen',
    ),
  ],
  [
    'close',
    words(
      'close[d]?|done|finish(?:ed)?|complete[d]?|resolve[d]?|fixed|(?:tick|check|cross) .*off|schlie(?:ß|ss)(?:e|en)?|abschließen|erledigte?|erledigen?|fertig|abgeschlossen|behoben|abhaken|hake?',
    ),
  ],
  ['delete', words(REMOVAL)],
  [
    'get',
    words(
      'show|open|get|display|read|view|see|print|pull up|look up|zeige?n?|anzeigen|öffnen?|lies|hole?',
    ),
  ],
  ['tag', words('(?:mark|flag|markiere?|kennzeichne) #\\d+ (?:as|with|als|mit)')],
];

/** A question that only asks to see a memory. */
export const ASKS_TO_SEE = opening(
  "what(?:['’]s| is| does)(?: in| written in)? #\\d+(?: say| contain| about)?\\W*$|was (?:steht in|ist|sagt|enthält) #\\d+\\W*$",
);
export const NEGATION = words(
  "not|never|no(?! longer)|leave|keep|without|behalte?n?|ohne|\\p{L}+n['’]t|dont|nicht|nie(?:mals)?|keinesfalls|kein\\p{L}*",
);
export const NAMES_A_PART = words(`${TAG_NOUN}|links?|from|verknüpfung|verbindung|von|aus`);
export const REMOVES = words(`${REMOVAL}|unlink|disconnect|trenne?n?`);
export const TAG_FILLER = words(
  `(?:un)?tag(?:ge|gen)?|${TAG_NOUN}|${REMOVAL}|tagged|label+ed|getaggt|should|needs|gets|be|also|new|soll|bekommt|noch|mal|werden|add|put|give|set|apply|attach|take|off|mark|flag|file|categori[sz]e|classify|category|it|the|an?|as|with|to|on|in|under|from|and|bitte|füge?|hinzu(?:fügen)?|gib|geben|setzen?|versieh|versehen|vergib|markiere?n?|kennzeichnen?|verschlagworten?|als|mit|auf|zu|an|bei|für|von|unter|und|de[mnr]|die|das|einem?`,
);

/** The first that fits names the link. */
export const EDGE_CUES: [EdgeType, RegExp][] = [
  ['supersedes', words('supersede[sd]|replace[sd]|ersetzt')],
  ['contradicts', words('contradict\\p{L}*|conflict\\p{L}*|widerspr\\p{L}+')],
  ['implements', words('implement\\p{L}+')],
  ['extends', words('extend\\p{L}+|erweitert|ergänzt')],
  ['references', words('references?|referenced|refers|verweist')],
];

const NOTES =
  '(?:notes?|memor(?:y|ies)|entries|anything|everything|notiz(?:en)?|einträgen?|erinnerungen|alles)';
const ABOUT =
  '(?:about|on|of|for|regarding|mentioning|related to|zum thema|zu[mr]?|über|nach|vo[nm]|für|mit)';
const AWARE =
  '(?:\\s(?:all |of )?(?:what|everything) we (?:know|have)|\\s(?:alles|alle|all|everything|the|my|our|me|mir|in|den))*';

/** What comes before the text of a request that needs no number. */
export const OPENINGS: [FunctionName | 'todo', RegExp][] = [
  [
    'todo',
    opening(
      '(?:add|create|make|new|neue[sn]?|erstelle?|lege?)(?: an?| eine?| new| neues?)* (?:to-?do|task|aufgabe)(?: an)?(?: to| for)?|(?:to-?do|aufgabe)(?=:)|remind me to|erinnere mich(?: daran)?',
    ),
  ],
  [
    'create',
    opening(
      "(?:remember|memori[sz]e|(?:do not|don['’]?t) forget|keep in mind|(?:make|take|add|create|save|new)(?: an?)?(?: new)? (?:note|memory)(?: saying)?|(?:note|jot|write)(?: this)? down|(?:note|save|store|record)(?: this)?(?=:| that)|merke? dir|merke?(?=[:,])|merken|denke? da?ran|behalte? im kopf|for (?:the record|future reference)|(?:put|get) (?:this|it) on (?:the )?record|bear in mind|vergiss nicht|notiere?(?: dir)?|speichere?(?=[:,])|halte? fest|schreibe?(?: dir)? auf|(?:neue |erstelle eine )?notiz(?=:))(?: bitte)?(?:,? (?:that|dass))?",
    ),
  ],
  [
    'digest',
    opening(
      `(?:summari[sz]e|sum up|recap|(?:give me |show me |i need )?(?:an? |the )?(?:short |quick |brief )?(?:digest|summary|overview|rundown)|(?:catch me up|brief me|fill me in)|fasse?|(?:gib mir |zeige? mir )?(?:einen? )?(?:kurzen? )?(?:zusammenfassung|überblick|übersicht))${AWARE}(?:\\s${NOTES})?(?:\\s${ABOUT})?`,
    ),
  ],
  [
    'search',
    opening(
      `(?:search|find|look (?:up|for)|(?:list|show|zeige?|liste)(?=${AWARE}\\s(?:${NOTES}|${ABOUT})\\s)|(?:durch)?suche?|finde?)${AWARE}(?:\\s${NOTES})?(?:\\s${ABOUT})?`,
    ),
  ],
];
